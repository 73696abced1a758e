package dev.pawl.approval;

import dev.pawl.demo.stage.ChildJvm;
import dev.pawl.demo.stage.Scratch;
import java.io.IOException;
import java.nio.file.Path;

/** Hosts the paid service, kills the worker that waits for approval, starts another, and prints the bill. */
public final class ApprovalExample {
    private ApprovalExample() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (args.length > 0) {
            System.err.println("Usage: ./dev example approval");
            System.exit(2);
        }
        System.exit(run(Scratch.directory("pawl-approval")) ? 0 : 1);
    }

    /** Tells whether the batch halted, and every item was paid for once. */
    private static boolean run(Path journal) throws IOException, InterruptedException {
        int items = Worker.BATCH.items();
        try (ModelServer model = new ModelServer()) {
            Process first = Worker.start(journal, model.address(), false);
            System.out.printf(
                    "Worker %s reviews %s items at %s cents each, on a budget of %s cents.%n",
                    first.pid(), items, Review.CENTS_PER_CALL, Worker.BATCH.budgetCents());
            boolean halted =
                    first.inputReader().lines().anyMatch(line -> relay(line).startsWith(Worker.HALTED));
            ChildJvm.kill(first.toHandle());
            System.out.printf(
                    "Killed worker %s with SIGKILL (exit status %s) after %s paid calls.%n",
                    first.pid(), first.waitFor(), model.paidCalls());

            Process second = Worker.start(journal, model.address(), true);
            System.out.println("Worker " + second.pid() + " opens the same journal.");
            second.inputReader().lines().forEach(ApprovalExample::relay);
            boolean finished = second.waitFor() == 0;

            System.out.println("The service's bill:");
            System.out.printf("items=%s paid_calls=%s%n", model.items(), model.paidCalls());
            return halted && finished && model.items() == items && model.paidCalls() == items;
        }
    }

    private static String relay(String line) {
        System.out.println("  " + line);
        return line;
    }
}
