package dev.pawl.contract;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Suspension;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

class DefaultSuspensionTest extends RuntimeFixture {
    @Test
    void testsRunOnTheJdkThatTheBuildAskedFor() {
        assertThat(Runtime.version().feature()).isEqualTo(JDK);
    }

    @Test
    void continuationsAreUsedFromJdk21WithoutAFlag() throws Exception {
        List<String> frames = run(ctx -> {
            ctx.durableExecute(effects.call("call"));
            return StackWalker.getInstance(StackWalker.Option.SHOW_HIDDEN_FRAMES)
                    .walk(stack ->
                            stack.map(StackWalker.StackFrame::getClassName).collect(toList()));
        });

        assertThat(ManagementFactory.getRuntimeMXBean().getInputArguments())
                .noneMatch(flag -> flag.contains("jdk.internal.vm"));
        assertThat(runtime.suspension()).isEqualTo(JDK >= 21 ? Suspension.CONTINUATION : Suspension.PARKING);
        assertThat(frames.contains("jdk.internal.vm.Continuation")).isEqualTo(JDK >= 21);
    }

    @Test
    void preferenceForContinuationsGivesWayWhereThereAreNone() throws Exception {
        options.suspension(Suspension.CONTINUATION);

        String result = run(ctx -> ctx.durableExecute(effects.call("call")));
        assertThat(result).isEqualTo("call");
        assertThat(runtime.suspension()).isEqualTo(JDK >= 21 ? Suspension.CONTINUATION : Suspension.PARKING);
    }
}
