package dev.pawl.bench.embedded;

import dev.pawl.Action;
import dev.pawl.DurableRuntime;
import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Metric;
import dev.pawl.bench.probe.Payloads;
import dev.pawl.bench.probe.Probe;
import dev.pawl.bench.probe.Reading;
import java.nio.file.Path;

/** How long {@code open} takes. */
public final class Opening {
    private static final int SPOT_CHECKS = 100;

    private static final Action<Integer, Integer> ACTION =
            Action.of(Calls.NAME, Integer.class, Integer.class, (ctx, calls) -> {
                throw new IllegalStateException("A finished action ran again");
            });

    private Opening() {}

    /** Takes the number of actions that {@link Calls} has finished in each journal. Each request is a directory. */
    public static void main(String[] args) {
        Probe.serve(() -> journal -> open(Path.of(journal), Long.parseLong(args[0])));
    }

    private static Reading open(Path journal, long finished) {
        long start = System.nanoTime();
        try (DurableRuntime runtime = DurableRuntime.open(journal, ACTION)) {
            double millis = (System.nanoTime() - start) / 1e6;
            for (long i = finished - 1; i >= 0; i -= finished / SPOT_CHECKS + 1) {
                int bytes = runtime.result(ACTION, Load.requestId(i)).join();
                Checks.expect("bytes", (long) Load.CALLS_PER_ACTION * Payloads.USUAL_BYTES, bytes);
            }
            return new Reading().with(Metric.OPEN_MILLIS, millis);
        }
    }
}
