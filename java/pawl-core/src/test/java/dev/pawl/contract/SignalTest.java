package dev.pawl.contract;

import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.untilPast;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.CallTimeoutException;
import dev.pawl.DurableCallable;
import dev.pawl.MisuseException;
import dev.pawl.TypeRef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class SignalTest extends RuntimeFixture {
    private static final Script<String> APPROVAL =
            ctx -> ctx.signal("approval", String.class).await();

    @Test
    void signalWakesTheActionThatWaitsForIt() throws Exception {
        Started<List<Quote>> started =
                start(ctx -> ctx.signal("quotes", new TypeRef<List<Quote>>() {}).await());
        untilWaitingOn("quotes");

        assertThat(signal("quotes", List.of(new Quote("a", 3)))).isTrue();
        assertThat(started.result()).containsExactly(new Quote("a", 3));
    }

    @Test
    void earlySignalIsKeptUntilTheAwait() throws Exception {
        Started<String> started = start(ctx -> {
            ctx.durableExecute(effects.gated("prepare", gate));
            return APPROVAL.run(ctx);
        });
        signal("approval", "early");
        gate.open();

        assertThat(started.result()).isEqualTo("early");
    }

    @Test
    void earlySignalIsSyncedAndItsFirstValueWinsAcrossARestart() throws Exception {
        runAndHold(ctx -> null);
        untilWaitingOn("hold");
        long syncs = runtime.stats().syncs();

        assertThat(signal("approval", "first")).isTrue();
        assertThat(runtime.stats().syncs()).isGreaterThan(syncs);
        assertThat(signal("approval", "second")).isFalse();
        runAndHold(ctx -> null);
        assertThat(signal("approval", "third")).isFalse();
        assertThat(run(APPROVAL)).isEqualTo("first");
    }

    @Test
    void approvalsAnsweredInReverseOrderEachReachTheirOwnWait() throws Exception {
        Started<List<String>> started = start(ctx -> List.of(
                ctx.signal("legal", String.class).await(),
                ctx.signal("finance", String.class).await()));
        untilWaitingOn("legal");
        signal("finance", "from finance");
        signal("legal", "from legal");

        assertThat(started.result()).containsExactly("from legal", "from finance");
    }

    @Test
    void signalReachesOnlyItsOwnRequest() throws Exception {
        Started<String> started = start(APPROVAL);
        accept(scripted, "another request", "input");

        signal("approval", "yes");

        assertThat(started.result()).isEqualTo("yes");
        untilWaiting(scripted, "another request", "approval");
    }

    @Test
    void signalThatTimedOutStaysTimedOut() throws Exception {
        Exception failure = runAndHold(ctx -> thrownBy(ctx.signal("approval", String.class, BRIEF)::await));
        assertThat(failure).isInstanceOf(CallTimeoutException.class).hasMessageContaining("approval");

        assertThat(signal("approval", "late")).isFalse();
        Exception replayed = run(ctx -> thrownBy(ctx.signal("approval", String.class, NEVER)::await));
        assertThat(replayed).isInstanceOf(CallTimeoutException.class);
    }

    @Test
    void deadlineOfASignalSurvivesARestart() throws Exception {
        start(ctx -> ctx.signal("approval", String.class, NEVER).await());
        untilWaitingOn("approval");

        Started<String> restarted = start(ctx ->
                ctx.signal("approval", String.class, Duration.ofMillis(1)).await());
        untilWaitingOn("approval");
        untilPast(Instant.now().plus(BRIEF));

        assertThat(signal("approval", "in time")).isTrue();
        assertThat(restarted.result()).isEqualTo("in time");
    }

    @Test
    void signalToAnUnknownOrFinishedActionSaysSo() throws Exception {
        run(ctx -> null);

        assertThatThrownBy(() -> runtime.signal(scripted, "nobody", "approval", "yes"))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining("nobody");
        assertThatIllegalStateException()
                .isThrownBy(() -> signal("approval", "yes"))
                .withMessageContaining(REQUEST);
    }

    @Test
    void callCanSignalItsOwnAction() throws Exception {
        String result = run(ctx -> {
            ctx.durableExecute(DurableCallable.ofVoid("ask", () -> signal("approval", "at once")));
            return APPROVAL.run(ctx);
        });
        assertThat(result).isEqualTo("at once");
    }

    @Test
    void signalThatTheActionCannotReadMayBeSentAgain() throws Exception {
        Started<String> started = start(
                ctx -> effects.add("approved " + ctx.signal("ok", Boolean.class).await()));
        signal("ok", "yes");
        assertThat(started.failure()).isInstanceOf(MisuseException.class).hasMessageContaining("send the signal again");

        assertThat(signal("ok", true)).isTrue();

        Waiting.get(runtime.result(scripted, REQUEST));
        assertThat(effects.all()).containsExactly("approved true");
    }
}
