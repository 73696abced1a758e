package dev.pawl.approval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.CallTimeoutException;
import dev.pawl.approval.Review.Approval;
import dev.pawl.approval.Review.Batch;
import dev.pawl.approval.Review.Report;
import dev.pawl.junit.CrashTest;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ReviewTest {
    /** The other items are like these. */
    private static final String AROUND_THE_HALT = ".*(review-2[23]@.*|approval-23|-end)";

    private final CrashTest<Report> batch = CrashTest.inProcess(
            ledger -> Review.action((item, key) -> ledger.recordOnce("paid", key, "item " + item)),
            new Batch(50, 10_00));

    @TestFactory
    Stream<DynamicTest> approvalNextWeekRepeatsNoPaidCall() {
        return batch.signal("approval-23", new Approval(25_00), Duration.ofDays(7))
                .points(point -> point.matches(AROUND_THE_HALT))
                .cases(run -> {
                    assertThat(run.ledger().values("paid"))
                            .hasSize(50)
                            .isEqualTo(run.result().reviews());
                    assertThat(run.elapsed()).isGreaterThanOrEqualTo(Duration.ofDays(7));
                });
    }

    @TestFactory
    Stream<DynamicTest> refusalEndsTheBatchWithinItsBudget() {
        return batch.signal("approval-23", new Approval(10_00))
                .points(point -> point.contains("approval"))
                .cases(run -> {
                    assertThat(run.ledger().count("paid")).isEqualTo(22);
                    assertThat(run.result().spentCents()).isEqualTo(9_90);
                });
    }

    @TestFactory
    Stream<DynamicTest> silenceFailsTheBatchAfterTwoWeeks() {
        return batch.expectFailure(CallTimeoutException.class)
                .points(point -> point.contains("approval"))
                .cases(run -> {
                    assertThat(run.ledger().count("paid")).isEqualTo(22);
                    assertThat(run.elapsed()).isEqualTo(Duration.ofDays(14));
                });
    }
}
