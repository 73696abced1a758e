package dev.pawl.contract;

import static dev.pawl.contract.Waiting.failureOf;
import static dev.pawl.contract.Waiting.get;
import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.Action;
import dev.pawl.RuntimeClosedException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class AdmissionTest extends RuntimeFixture {
    private final Action<String, String> approve = Action.of(
            "approve",
            String.class,
            String.class,
            (ctx, input) -> ctx.signal("approval", String.class).await());

    @Test
    void submissionBeyondTheLimitIsRefusedWithoutATrace() throws Exception {
        options.maxPendingSubmissions(2).admissionTimeout(Duration.ZERO);
        open(approve);
        accept(approve, "1", "");
        accept(approve, "2", "");

        assertThatThrownBy(() -> accept(approve, "3", "")).isInstanceOf(RejectedExecutionException.class);
        assertThat(runtime.status(approve, "3")).isEmpty();
    }

    @Test
    void submissionWaitsUntilThereIsRoom() throws Exception {
        Future<Void> second = blockedSubmission();
        assertThat(runtime.status(approve, "2")).isEmpty();

        runtime.signal(approve, "1", "approval", "yes");

        get(second);
        untilWaiting(approve, "2", "approval");
    }

    @Test
    void closingReleasesASubmissionThatWaitsForRoom() throws Exception {
        Future<Void> second = blockedSubmission();

        runtime.close();

        assertThat(failureOf(second)).isInstanceOf(RuntimeClosedException.class);
    }

    @Test
    void everyKindOfEndGivesItsRoomBack() throws Exception {
        Action<String, String> action = Action.of("action", String.class, String.class, (ctx, input) -> {
            if (input.equals("error")) {
                throw new LinkageError();
            }
            return input.substring(1);
        });
        options.maxPendingSubmissions(1).admissionTimeout(Waiting.PATIENCE);
        open(action);

        assertThat(failureOf(runtime.submit(action, "1", "error"))).isInstanceOf(LinkageError.class);
        assertThat(failureOf(runtime.submit(action, "2", ""))).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(failureOf(runtime.submit(action, "2", "other"))).isInstanceOf(IllegalArgumentException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> accept(action, "", "no id"));
        assertThat(get(runtime.submit(action, "3", "_ok"))).isEqualTo("ok");
        assertThat(get(runtime.submit(action, "3", "_ok"))).isEqualTo("ok");
    }

    @Test
    void actionsBeyondTheLoadLimitQueueInTheJournal() throws Exception {
        Action<String, String> action = Action.of(
                "action", String.class, String.class, (ctx, input) -> ctx.durableExecute(effects.gated("call", gate)));
        options.maxLoadedActions(2);
        open(action);
        for (int i = 0; i < 10; i++) {
            accept(action, "request-" + i, "");
        }
        effects.await("call", 2);

        assertThat(runtime.stats().started()).isEqualTo(2);
        gate.open();
        effects.await("call", 10);
    }

    private Future<Void> blockedSubmission() throws Exception {
        options.maxPendingSubmissions(1);
        open(approve);
        accept(approve, "1", "");
        FutureTask<Void> second =
                new FutureTask<>(() -> get(runtime.submit(approve, "2", "").accepted()));
        Thread submitter = new Thread(second);
        submitter.start();
        until(
                "the submission waits",
                () -> Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING).contains(submitter.getState()));
        return second;
    }
}
