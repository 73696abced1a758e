package dev.pawl.bench.embedded;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.DurableRuntime;
import dev.pawl.Outcome;
import dev.pawl.RunnerContext;
import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Payloads;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A single action that makes all the calls, in a row or in one gather. */
final class OneAction implements Growth.Work {
    private final Payloads payloads = new Payloads(Payloads.USUAL_BYTES);
    private final Action<Integer, Long> action;
    private final DurableRuntime runtime;
    private long submitted;

    OneAction(Path journal, boolean gathers) {
        action = Action.of("large", Integer.class, Long.class, gathers ? this::gather : this::sequence);
        runtime = DurableRuntime.open(journal, action);
    }

    @Override
    public void run(int calls) throws Exception {
        long before = payloads.taken();
        long bytes = runtime.submit(action, Load.requestId(submitted++), calls)
                .get(Checks.PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
        Checks.expect("bytes", (long) calls * Payloads.USUAL_BYTES, bytes);
        Checks.expect("calls", calls, payloads.taken() - before);
    }

    @Override
    public void close() {
        runtime.close();
    }

    private long sequence(RunnerContext ctx, int calls) throws Exception {
        long bytes = 0;
        for (int i = 0; i < calls; i++) {
            bytes += ctx.await(call(ctx, i)).length();
        }
        return bytes;
    }

    private long gather(RunnerContext ctx, int calls) throws Exception {
        List<DurableFuture<String>> handles = new ArrayList<>();
        for (int i = 0; i < calls; i++) {
            handles.add(call(ctx, i));
        }
        List<Outcome<String>> outcomes = ctx.await(ctx.gather(handles));
        return outcomes.stream()
                .mapToLong(outcome -> String.valueOf(outcome.getValue()).length())
                .sum();
    }

    private DurableFuture<String> call(RunnerContext ctx, int number) {
        return ctx.durableExecuteAsync(DurableCallable.of("call-" + number, String.class, payloads::next));
    }
}
