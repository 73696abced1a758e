package dev.pawl.bench.probe;

import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps a number of actions in flight. Pawl and the peers are all driven by this. */
public final class Load {
    public static final int CALLS_PER_ACTION = 10;
    public static final int MANY = 256;

    private final Function<String, CompletionStage<Integer>> start;
    private final int expectedBytes;
    private long started;

    /** {@code start} runs an action under a request id. The action returns the total length of its calls' results. */
    public Load(int resultBytes, Function<String, CompletionStage<Integer>> start) {
        this.start = start;
        expectedBytes = CALLS_PER_ACTION * resultBytes;
    }

    /** Ids in no order, like real ones: ascending keys would spare a store most of its compaction. */
    public static String requestId(long number) {
        return "request-" + Long.toHexString(number * 0x9e3779b97f4a7c15L);
    }

    /** Returns how many calls all rounds so far should have made. */
    public long calls() {
        return started * CALLS_PER_ACTION;
    }

    /** The time runs until the last action has ended. */
    public Reading run(Round round) throws InterruptedException, ExecutionException {
        Semaphore places = new Semaphore(round.concurrency);
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Latencies latencies = new Latencies();
        long nanos = TimeUnit.MILLISECONDS.toNanos(round.millis);
        long actions = 0;
        long begin = System.nanoTime();
        for (; actions < round.actions && System.nanoTime() - begin < nanos && failure.get() == null; actions++) {
            acquire(places, 1);
            long submitted = System.nanoTime();
            var unused = start.apply(requestId(started++)).whenComplete((bytes, error) -> {
                latencies.add(System.nanoTime() - submitted);
                if (error != null) {
                    failure.set(error);
                } else if (bytes != expectedBytes) {
                    failure.set(
                            new IllegalStateException("An action saw " + bytes + " of " + expectedBytes + " bytes"));
                }
                places.release();
            });
        }
        acquire(places, round.concurrency);
        double seconds = (System.nanoTime() - begin) / 1e9;
        if (failure.get() != null) {
            throw new ExecutionException(failure.get());
        }
        return new Reading()
                .with(Metric.CALLS_PER_SECOND, actions * CALLS_PER_ACTION / seconds)
                .with(Metric.ACTION_P50_MILLIS, latencies.percentileMillis(50))
                .with(Metric.ACTION_P99_MILLIS, latencies.percentileMillis(99));
    }

    private static void acquire(Semaphore places, int count) throws InterruptedException {
        if (!places.tryAcquire(count, Checks.PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
            throw new IllegalStateException("Gave up waiting for an action to end");
        }
    }
}
