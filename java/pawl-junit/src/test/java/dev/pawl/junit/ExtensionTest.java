package dev.pawl.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestTemplate;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** What JUnit reports for a broken action. */
class ExtensionTest {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachPointIsATestOfItsOwn(boolean parallel) {
        Events tests = run(parallel);

        tests.assertStatistics(count -> count.started(8).succeeded(6).failed(2));
        assertThat(tests.failed().map(event -> event.getTestDescriptor().getDisplayName()))
                .containsExactlyInAnyOrder("after-effect:pay@1", "before-outcome:pay@1");
        assertThat(tests.failed()
                        .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                                .getThrowable()
                                .orElseThrow()))
                .allSatisfy(
                        failure -> assertThat(failure).hasMessageContainingAll("Journal:", "Ledger:", "PAWL_CASE="));
    }

    @Test
    void settingLeavesOneTest() {
        Results.selecting("after-effect:pay@1", () -> run(false))
                .assertStatistics(count -> count.started(1).failed(1));
    }

    private static Events run(boolean parallel) {
        return EngineTestKit.engine("junit-jupiter")
                .configurationParameters(Map.of(
                        "junit.jupiter.execution.parallel.enabled",
                        String.valueOf(parallel),
                        "junit.jupiter.execution.parallel.mode.default",
                        "concurrent"))
                .selectors(selectClass(BrokenFixture.class))
                .execute()
                .testEvents();
    }

    /** Fails on purpose. The build script keeps Gradle from running it. */
    static class BrokenFixture {
        @RegisterExtension
        static final CrashTest<String> CRASHES = CrashTest.inProcess(new Payments.Unprotected(), "order");

        @TestTemplate
        void chargesOnce(Recovery<String> run) {
            Payments.chargedOnce(run);
        }
    }
}
