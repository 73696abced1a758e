package dev.pawl.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.JournalException;
import dev.pawl.Submission;
import dev.pawl.Verdict;
import dev.pawl.faults.Disk.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class FailingDiskTest {
    private final Queue<String> effects = new ConcurrentLinkedQueue<>();
    private final CountDownLatch replies = new CountDownLatch(1);
    private final Action<String, String> order = Action.of("order", String.class, String.class, (ctx, kind) -> {
        String charge = ctx.durableExecute(call(ctx.requestId() + "/charge", kind.equals("slow")));
        String approval = kind.equals("approved") ? ctx.await(ctx.signal("approval", String.class)) : "-";
        return String.join(" ", charge, approval, ctx.durableExecute(call(ctx.requestId() + "/ship", false)));
    });

    private Disk disk;

    @BeforeEach
    void eraseDisk() throws IOException {
        disk = new Disk();
    }

    @ParameterizedTest
    @EnumSource
    void everyWaiterGetsTheCauseAndReopeningLosesNothing(Fault fault) throws Exception {
        try (DurableRuntime runtime =
                DurableRuntime.builder(disk.journal()).maxPendingSubmissions(3).open(order)) {
            assertThat(Await.value(runtime.submit(order, "done", "quick"))).isEqualTo("done/charge - done/ship");
            Submission<String> inCall = runtime.submit(order, "in-call", "slow");
            Submission<String> inWait = runtime.submit(order, "in-wait", "approved");
            CompletableFuture<String> joined = runtime.result(order, "in-wait");
            Await.until(() -> effects.contains("in-call/charge")
                    && runtime.status(order, "in-wait")
                            .orElseThrow()
                            .waitingOn()
                            .contains("approval"));
            Await.value(inWait.accepted());
            Future<?> awaitingAdmission =
                    blocked(() -> runtime.submit(order, "refused", "quick").isDone());

            disk.fail(fault);
            assertCause(fault, catchThrowable(() -> runtime.signal(order, "in-wait", "approval", "yes")));
            replies.countDown();

            for (Future<?> waiter : List.of(inCall, inWait, joined, awaitingAdmission)) {
                assertCause(fault, Await.failure(waiter));
            }
            assertCause(fault, Await.failure(inCall.accepted()));
            assertCause(fault, catchThrowable(() -> runtime.submit(order, "late", "quick")));
            assertCause(fault, catchThrowable(() -> runtime.status(order, "done")));
            assertCause(fault, catchThrowable(() -> runtime.cancel(order, "in-wait")));
            assertCause(fault, catchThrowable(runtime::unknownCalls));
        }
        assertThat(effects).containsExactlyInAnyOrder("done/charge", "done/ship", "in-call/charge", "in-wait/charge");

        disk.mend();
        try (DurableRuntime runtime = DurableRuntime.open(disk.journal(), order)) {
            assertThat(Await.value(runtime.result(order, "done"))).isEqualTo("done/charge - done/ship");
            assertThat(Await.value(runtime.result(order, "in-call"))).isEqualTo("in-call/charge - in-call/ship");
            // After a failed sync the signal is still in the page cache, although it was not acknowledged.
            if (fault != Fault.FAILED_SYNC) {
                assertThat(runtime.signal(order, "in-wait", "approval", "yes")).isTrue();
            }
            assertThat(Await.value(runtime.result(order, "in-wait"))).isEqualTo("in-wait/charge yes in-wait/ship");
        }
        assertThat(effects).hasSize(6).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @EnumSource
    void submissionThatCannotBeMadeDurableIsNotAcknowledgedAndStartsNoCall(Fault fault) throws Exception {
        try (DurableRuntime runtime = DurableRuntime.open(disk.journal(), order)) {
            Await.value(runtime.submit(order, "before", "quick"));
            disk.fail(fault);
            Submission<String> submission = runtime.submit(order, "after", "quick");

            assertCause(fault, Await.failure(submission.accepted()));
            assertCause(fault, Await.failure(submission));
        }
        assertThat(effects).containsExactly("before/charge", "before/ship");
    }

    @ParameterizedTest
    @EnumSource
    void failedOpenNamesTheCauseAndReleasesTheDirectory(Fault fault) throws Exception {
        disk.fail(fault);
        assertCause(fault, catchThrowable(() -> DurableRuntime.open(disk.journal(), order)));

        disk.mend();
        try (DurableRuntime runtime = DurableRuntime.open(disk.journal(), order)) {
            assertThat(Await.value(runtime.submit(order, "a", "quick"))).isEqualTo("a/charge - a/ship");
        }
    }

    @Test
    void damagedOrNewerJournalIsRefusedWithAdvice() throws Exception {
        try (DurableRuntime runtime = DurableRuntime.open(disk.journal(), order)) {
            Await.value(runtime.submit(order, "a", "quick"));
        }

        Files.delete(disk.journal().resolve("db/CURRENT"));
        assertThat(catchThrowable(() -> DurableRuntime.open(disk.journal(), order)))
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll(disk.journal().toString(), "is damaged", "backup");

        Files.writeString(disk.journal().resolve("PAWL"), "pawl journal format 99\n");
        assertThat(catchThrowable(() -> DurableRuntime.open(disk.journal(), order)))
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll(disk.journal().toString(), "format 99", "Upgrade Pawl");
    }

    private DurableCallable<String> call(String effect, boolean slow) {
        return DurableCallable.of(effect, String.class, () -> {
                    effects.add(effect);
                    if (slow) {
                        replies.await();
                    }
                    return effect;
                })
                .withReconciler(() -> {
                    if (!effects.contains(effect)) {
                        throw Verdict.neverHappened();
                    }
                    return effect;
                });
    }

    private void assertCause(Fault fault, Throwable failure) {
        assertThat(failure)
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll(disk.journal().toString(), fault.message);
    }

    /** Returns once {@code work} waits, on a thread of its own. */
    private static Future<?> blocked(Callable<?> work) throws InterruptedException {
        FutureTask<?> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.start();
        Await.until(() -> thread.getState() == Thread.State.TIMED_WAITING);
        return task;
    }
}
