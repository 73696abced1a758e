package dev.pawl.junit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.Action;
import dev.pawl.Outcome;
import dev.pawl.PawlException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs cases of one plan, each with a journal and a ledger of its own. */
final class Runner<O> {
    private static final int SHOWN_BYTES = 2_000;

    private final Plan<O> plan;
    private final ScriptCodec codec;
    /** Never opened or run: only its types are used. */
    private final Action<?, O> action;

    private final Script script;

    Runner(Plan<O> plan) throws Exception {
        this.plan = plan;
        codec = new ScriptCodec(plan.factory);
        action = plan.factory.create(new Books(List.of(), entry -> {}));
        script = new Script(plan, codec.values, action.inputType().type());
    }

    Run<O> run(CaseName name, @Nullable Set<String> constantIds) throws Exception {
        try (Scratch scratch = new Scratch();
                Stage stage = plan.forked
                        ? new ForkedStage(plan, script, scratch.directory)
                        : new InProcessStage(plan.factory, script, codec, scratch.directory)) {
            Progress progress = new Progress(name, constantIds);
            while (progress.ending == null) {
                progress = stage.live(progress);
            }
            return new Run<>(progress, stage.ledger(), stage.output(), outcome(progress.ending));
        }
    }

    /** Compares by structure, so a result needs no {@code equals}. */
    boolean haveSameResult(Run<O> first, Run<O> second) throws Exception {
        return codec.values.same(
                first.ending.bytes, second.ending.bytes, action.resultType().type());
    }

    /** The default codec's JSON says more than a {@code toString} that the result may not have. */
    String showResult(Run<O> run) {
        byte[] bytes = run.ending.bytes;
        return plan.factory.codec() != null || bytes.length == 0
                ? String.valueOf(run.result())
                : new String(bytes, 1, Math.min(bytes.length - 1, SHOWN_BYTES), UTF_8);
    }

    private Outcome<O> outcome(Ending ending) throws Exception {
        if (ending.kind == Ending.Kind.RESULT) {
            return Outcome.success(codec.values.decode(ending.bytes, action.resultType()));
        }
        Exception failure = ending.exception(plan.factory.getClass().getClassLoader());
        return Outcome.failure(failure == null ? new PawlException(ending.problem, null) : failure);
    }
}
