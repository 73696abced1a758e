package dev.pawl.approval;

import dev.pawl.Action;
import dev.pawl.ActionStatus;
import dev.pawl.DurableRuntime;
import dev.pawl.approval.Review.Approval;
import dev.pawl.approval.Review.Batch;
import dev.pawl.approval.Review.Report;
import dev.pawl.demo.stage.ChildJvm;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The process that runs the batch. The first one is killed while it waits, and the second has the approval. */
final class Worker {
    static final Batch BATCH = new Batch(50, 10_00);
    static final String HALTED = "The batch has halted, and waits for ";

    private static final String REQUEST_ID = "batch-1";
    private static final Approval APPROVAL = new Approval(25_00);

    private Worker() {}

    static Process start(Path journal, URI model, boolean approve) throws IOException {
        return ChildJvm.builder(Worker.class, journal, model, approve).start();
    }

    public static void main(String[] args) throws InterruptedException {
        ChildJvm.exitWithParent();
        Action<Batch, Report> review = Review.action(ModelServer.client(URI.create(args[1])));
        try (DurableRuntime runtime = DurableRuntime.open(Path.of(args[0]), review)) {
            // In the second worker, this joins the request that is in the journal.
            CompletableFuture<Report> result = runtime.submit(review, REQUEST_ID, BATCH);
            String signal = awaitHalt(runtime, review, result);
            System.out.println(HALTED + signal + ".");
            if (Boolean.parseBoolean(args[2])) {
                runtime.signal(review, REQUEST_ID, signal, APPROVAL);
                System.out.println("Approved a budget of " + APPROVAL.budgetCents() + " cents.");
            }
            Report report = result.join();
            System.out.printf(
                    "Reviewed %s items for %s cents. Calls: replayed=%s run=%s%n",
                    report.reviews().size(),
                    report.spentCents(),
                    runtime.stats().replayed(),
                    runtime.stats().started());
        }
    }

    /** Returns the id of the signal that the batch waits for. */
    private static String awaitHalt(DurableRuntime runtime, Action<?, ?> review, CompletableFuture<Report> result)
            throws InterruptedException {
        while (!result.isDone()) {
            Optional<String> signal = runtime.status(review, REQUEST_ID).map(ActionStatus::waitingOn).stream()
                    .flatMap(ids -> ids.stream().filter(id -> id.startsWith("approval-")))
                    .findFirst();
            if (signal.isPresent()) {
                return signal.get();
            }
            Thread.sleep(20);
        }
        throw new IllegalStateException("The batch ended without halting: " + result.join());
    }
}
