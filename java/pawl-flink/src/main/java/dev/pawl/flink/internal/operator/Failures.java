package dev.pawl.flink.internal.operator;

import dev.pawl.PawlException;
import dev.pawl.flink.PawlOptions;
import dev.pawl.flink.PawlOptions.OnFailure;
import dev.pawl.internal.codec.Ids;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What becomes of a record that failed: a dead letter, a line in the log, or the job's failure. */
final class Failures<I> {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private final Plan<?, I, ?> plan;
    private final OnFailure policy;
    private final Outlet<?> outlet;
    private final Meters meters;

    Failures(Plan<?, I, ?> plan, OnFailure policy, Outlet<?> outlet, Meters meters) {
        this.plan = plan;
        this.policy = policy;
        this.outlet = outlet;
        this.meters = meters;
    }

    /** A failure that became a dead letter is final: later actions of its key have run on the state that it left. */
    boolean retriesOnRestart() {
        return policy == OnFailure.RETRY && plan.deadLetters == null;
    }

    /** Returns normally if the job goes on without the record. */
    void handle(Callable<I> input, String requestId, OptionalLong timestamp, boolean released, Exception failure)
            throws Exception {
        meters.failed.inc();
        String subject = "action " + Ids.quote(plan.action.name()) + ", request " + Ids.quote(requestId);
        if (plan.deadLetters != null) {
            outlet.emit(plan.deadLetters.of(input.call(), requestId, failure), timestamp, released);
        } else if (policy == OnFailure.SKIP) {
            LOG.warn(
                    "Skipping {}, which failed with {}",
                    subject,
                    failure.getClass().getName());
        } else {
            throw new PawlException(
                    "The " + subject
                            + " failed. Recorded outcomes replay, so a restart may fail the same way. To go on,"
                            + " set " + PawlOptions.ON_FAILURE.key() + " to RETRY or SKIP, add dead letters, or deploy"
                            + " code that handles the failure.",
                    failure);
        }
    }

    void handleBadSignal(Exception failure) {
        if (policy != OnFailure.SKIP) {
            throw new PawlException(
                    "A signal cannot be read. To drop such signals, set " + PawlOptions.ON_FAILURE.key() + " to SKIP.",
                    failure);
        }
        meters.droppedSignals.inc();
        LOG.warn("Skipping a signal that cannot be read: {}", failure.getClass().getName());
    }
}
