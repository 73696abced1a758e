package dev.pawl.contract;

import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.RunnerContext;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Costs are counted in syncs and bytes, which do not depend on how busy the machine is. */
class CostTest extends RuntimeFixture {
    private static final int CALLS = 100;

    @Test
    void callRunsOnlyAfterASyncThatFollowsItsAwait() throws Exception {
        List<Long> syncsBeforeEachCall = run(ctx -> {
            List<Long> syncs = new ArrayList<>();
            for (int i = 0; i < CALLS; i++) {
                long before = syncs();
                syncs.add(ctx.durableExecute(DurableCallable.of("call-" + i, Long.class, this::syncs)) - before);
            }
            return syncs;
        });

        assertThat(syncsBeforeEachCall).allMatch(syncs -> syncs >= 1);
    }

    @Test
    void oneSyncServesAResultAndTheNextStart() throws Exception {
        run(ctx -> sequentialCalls(ctx, "call"));

        // An outcome that waits long for the next start is synced by itself, which a busy machine can cause.
        assertThat(syncs()).isBetween((long) CALLS, CALLS * 3L / 2);
    }

    @Test
    void resultIsSyncedBeforeTheCallerGetsIt() throws Exception {
        long atReturn = run(ctx -> {
            ctx.durableExecute(effects.call("call"));
            return syncs();
        });

        assertThat(syncs()).isGreaterThan(atReturn);
    }

    @Test
    void outcomeThatNothingDependsOnIsSyncedSoon() throws Exception {
        long inCall = runAndHold(ctx -> ctx.durableExecute(DurableCallable.of("call", Long.class, this::syncs)));

        until("the outcome is synced", () -> syncs() > inCall);
    }

    @Test
    void gatheredCallsShareSyncs() throws Exception {
        run(ctx -> gatheredCalls(ctx, CALLS));

        assertThat(syncs()).isLessThan(CALLS / 2);
    }

    @Test
    void allocationPerCallDoesNotGrowWithTheCallsBeforeIt() throws Exception {
        com.sun.management.ThreadMXBean jvm = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

        assertStaysFlat(() -> jvm.getThreadAllocatedBytes(Thread.currentThread().getId()));
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It reads the process's I/O counters from /proc")
    void inputAndOutputPerCallDoNotGrowWithTheCallsBeforeIt() throws Exception {
        assertStaysFlat(() -> Files.readAllLines(Path.of("/proc/self/io")).stream()
                .filter(line -> line.startsWith("rchar: ") || line.startsWith("wchar: "))
                .mapToLong(line -> Long.parseLong(line.substring("rchar: ".length())))
                .sum());
    }

    private void assertStaysFlat(Callable<Long> counter) throws Exception {
        List<Long> costs = run(ctx -> {
            long early = cheapestRound(ctx, "early", counter);
            gatheredCalls(ctx, 5000);
            return List.of(early, cheapestRound(ctx, "later", counter));
        });

        assertThat(costs.get(1)).isPositive().isLessThan(2 * costs.get(0));
    }

    /** The cheapest round is free of one-time costs, such as loading a class or growing a table. */
    private static long cheapestRound(RunnerContext ctx, String prefix, Callable<Long> counter) throws Exception {
        long cheapest = Long.MAX_VALUE;
        for (int round = 0; round < 3; round++) {
            long before = counter.call();
            sequentialCalls(ctx, prefix + round);
            cheapest = Math.min(cheapest, counter.call() - before);
        }
        return cheapest;
    }

    private static Void sequentialCalls(RunnerContext ctx, String prefix) throws Exception {
        for (int i = 0; i < CALLS; i++) {
            ctx.durableExecute(DurableCallable.of(prefix + "-" + i, String.class, () -> "value"));
        }
        return null;
    }

    private static List<Outcome<Void>> gatheredCalls(RunnerContext ctx, int count) throws Exception {
        List<DurableFuture<Void>> handles = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            handles.add(ctx.durableExecuteAsync(DurableCallable.ofVoid("gathered-" + i, () -> {})));
        }
        return ctx.gather(handles).await();
    }

    private long syncs() {
        return runtime.stats().syncs();
    }
}
