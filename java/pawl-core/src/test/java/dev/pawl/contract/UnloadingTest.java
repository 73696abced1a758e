package dev.pawl.contract;

import static dev.pawl.contract.Waiting.failureOf;
import static dev.pawl.contract.Waiting.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.ActionCancelledException;
import dev.pawl.Submission;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnloadingTest extends RuntimeFixture {
    private static final int LOADED = 4;
    private static final int ACTIONS = 200;

    private final AtomicInteger loaded = new AtomicInteger();
    private final AtomicInteger mostLoaded = new AtomicInteger();
    private final Action<String, String> approve = Action.of("approve", String.class, String.class, (ctx, input) -> {
        effects.add("run");
        mostLoaded.accumulateAndGet(loaded.incrementAndGet(), Math::max);
        try {
            ctx.durableExecute(effects.call("paid"));
            return input + " " + ctx.signal("approval", String.class).await();
        } finally {
            loaded.decrementAndGet();
        }
    });

    @BeforeEach
    void limitLoadedActions() {
        options.maxLoadedActions(LOADED);
    }

    @Test
    void waitingActionsAreUnloadedAndReplayedWhenTheirSignalComes() throws Exception {
        List<Submission<String>> submissions = submitAllAndLetThemWait();

        for (int i = 0; i < ACTIONS; i++) {
            runtime.signal(approve, "request-" + i, "approval", "answer-" + i);
        }

        for (int i = 0; i < ACTIONS; i++) {
            assertThat(get(submissions.get(i))).isEqualTo("input-" + i + " answer-" + i);
        }
        assertThat(mostLoaded).hasValue(LOADED);
        assertThat(effects.count("paid")).isEqualTo(ACTIONS);
    }

    @Test
    void reopeningDoesNotReplayDormantActions() throws Exception {
        submitAllAndLetThemWait();
        long runsBefore = effects.count("run");

        open(approve);
        for (int i = 0; i < ACTIONS; i++) {
            untilWaiting(approve, "request-" + i, "approval");
        }
        runtime.signal(approve, "request-0", "approval", "yes");

        assertThat(get(runtime.result(approve, "request-0"))).isEqualTo("input-0 yes");
        assertThat(effects.count("run") - runsBefore).isLessThanOrEqualTo(LOADED + 1);
        assertThat(effects.count("paid")).isEqualTo(ACTIONS);
    }

    @Test
    void dormantActionCanBeCancelled() throws Exception {
        List<Submission<String>> submissions = submitAllAndLetThemWait();

        assertThat(runtime.cancel(approve, "request-0")).isTrue();

        assertThat(failureOf(submissions.get(0))).isInstanceOf(ActionCancelledException.class);
    }

    @Test
    void unloadedSleeperWakesByItselfAfterARestartAndCleansUpOnce() throws Exception {
        // Shorter waits are not worth unloading.
        Duration nap = Duration.ofMillis(1500);
        Action<String, Void> sleeper = Action.ofVoid("sleeper", String.class, (ctx, input) -> {
            try {
                ctx.sleep("nap", nap).await();
            } finally {
                effects.add("finally");
                ctx.durableExecute(effects.call("clean up"));
            }
        });
        options.maxLoadedActions(1);
        open(sleeper, approve);
        accept(sleeper, REQUEST, "");
        accept(approve, REQUEST, "");
        untilWaiting(approve, REQUEST, "approval");
        assertThat(effects.all()).containsSubsequence("finally", "run");

        open(sleeper, approve);

        get(runtime.result(sleeper, REQUEST));
        assertThat(effects.count("clean up")).isEqualTo(1);
    }

    private List<Submission<String>> submitAllAndLetThemWait() throws Exception {
        open(approve);
        List<Submission<String>> submissions = new ArrayList<>();
        for (int i = 0; i < ACTIONS; i++) {
            submissions.add(runtime.submit(approve, "request-" + i, "input-" + i));
        }
        for (int i = 0; i < ACTIONS; i++) {
            untilWaiting(approve, "request-" + i, "approval");
        }
        return submissions;
    }
}
