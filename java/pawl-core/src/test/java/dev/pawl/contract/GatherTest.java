package dev.pawl.contract;

import static dev.pawl.contract.Calls.describe;
import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.RunnerContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class GatherTest extends RuntimeFixture {
    @Test
    void callsRunInParallel() throws Exception {
        CyclicBarrier everyone = new CyclicBarrier(8);

        List<Outcome<Integer>> arrivals = run(ctx -> ctx.await(ctx.gather(handles(ctx, 8, everyone::await))));

        assertThat(describe(arrivals)).containsExactlyInAnyOrder(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @Test
    void limitBoundsHowManyRunAtOnce() throws Exception {
        Started<List<Outcome<Integer>>> started = start(ctx -> ctx.await(ctx.gather(
                handles(ctx, 10, () -> {
                    effects.add("began");
                    gate.pass();
                    return 1;
                }),
                3)));
        effects.await("began", 3);

        assertThat(runtime.stats().started()).isEqualTo(3);
        gate.open();
        assertThat(started.result()).hasSize(10).containsOnly(Outcome.success(1));
    }

    @Test
    void outcomesComeInInputOrderWhateverOrderTheyArriveIn() throws Exception {
        Started<List<Outcome<String>>> started = start(ctx -> ctx.await(ctx.gather(List.of(
                ctx.durableExecuteAsync(effects.gated("slow", gate)), ctx.durableExecuteAsync(effects.call("fast"))))));
        until("only the slow call is left", () -> status().waitingOn().equals(List.of("slow")));
        gate.open();

        assertThat(describe(started.result())).containsExactly("slow", "fast");
    }

    @Test
    void oneFailureDoesNotDisturbTheOthers() throws Exception {
        Started<List<Outcome<String>>> started = start(ctx -> ctx.await(ctx.gather(List.of(
                ctx.durableExecuteAsync(effects.failing("bad", new IOException("sold out"))),
                ctx.durableExecuteAsync(effects.gated("good", gate))))));
        until("the failure is in", () -> status().waitingOn().equals(List.of("good")));
        gate.open();

        List<Outcome<String>> outcomes = started.result();
        assertThat(outcomes.get(0).isFailure()).isTrue();
        assertThat(outcomes.get(0).getError()).isInstanceOf(IOException.class).hasMessage("sold out");
        assertThat(outcomes.get(1)).isEqualTo(Outcome.success("good"));
    }

    @Test
    void onlyUnfinishedCallsRunAfterARestart() throws Exception {
        Function<DurableCallable<String>, Script<List<Outcome<String>>>> gatherWith =
                last -> ctx -> ctx.await(ctx.gather(List.of(
                        ctx.durableExecuteAsync(effects.call("done")),
                        ctx.durableExecuteAsync(effects.failing("failed", new IOException())),
                        ctx.durableExecuteAsync(last))));
        start(gatherWith.apply(effects.stuck("open")));
        effects.await("open");
        until("two outcomes are in", () -> status().waitingOn().equals(List.of("open")));

        List<Outcome<String>> outcomes = run(gatherWith.apply(effects.call("open")));

        assertThat(describe(outcomes)).containsExactly("done", "IOException", "open");
        assertThat(List.of(effects.count("done"), effects.count("failed"), effects.count("open")))
                .containsExactly(1L, 1L, 2L);
    }

    @Test
    void emptyGatherGivesNoOutcomes() throws Exception {
        List<DurableFuture<String>> none = List.of();

        List<Outcome<String>> outcomes = run(ctx -> ctx.await(ctx.gather(none)));

        assertThat(outcomes).isEmpty();
    }

    @Test
    void gathersNestAndMixTypes() throws Exception {
        List<List<Outcome<Object>>> runs = firstRunAndReplay(ctx -> {
            DurableFuture<List<Outcome<String>>> inner =
                    ctx.gather(List.of(ctx.durableExecuteAsync(effects.call("text"))));
            DurableFuture<Long> number = ctx.durableExecuteAsync(DurableCallable.of("number", Long.class, () -> 7L));
            return ctx.<Object>gather(List.of(inner, number, ctx.sleep("nap", Duration.ofMillis(1))))
                    .await();
        });

        assertThat(runs)
                .allSatisfy(outcomes ->
                        assertThat(describe(outcomes)).containsExactly(List.of(Outcome.success("text")), 7L, null));
        assertThat(effects.all()).containsExactly("text");
    }

    @Test
    void handleSharedByGathersRunsOnce() throws Exception {
        List<Outcome<String>> outcomes = run(ctx -> {
            DurableFuture<String> shared = ctx.durableExecuteAsync(effects.call("shared"));
            ctx.gather(List.of(shared, shared)).await();
            return ctx.gather(List.of(shared, ctx.durableExecuteAsync(effects.call("own")), shared))
                    .await();
        });

        assertThat(describe(outcomes)).containsExactly("shared", "own", "shared");
        assertThat(effects.all()).containsExactly("shared", "own");
    }

    @Test
    void laterChangesToTheListDoNotReachTheGather() throws Exception {
        List<Outcome<Integer>> outcomes = run(ctx -> {
            List<DurableFuture<Integer>> handles = handles(ctx, 2, () -> 1);
            DurableFuture<List<Outcome<Integer>>> gather = ctx.gather(handles);
            handles.clear();
            return gather.await();
        });

        assertThat(describe(outcomes)).containsExactly(1, 1);
    }

    private static List<DurableFuture<Integer>> handles(RunnerContext ctx, int count, Callable<Integer> body) {
        List<DurableFuture<Integer>> handles = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            handles.add(ctx.durableExecuteAsync(DurableCallable.of("call-" + i, Integer.class, body)));
        }
        return handles;
    }
}
