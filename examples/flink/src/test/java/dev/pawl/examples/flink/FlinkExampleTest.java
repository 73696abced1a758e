package dev.pawl.examples.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FlinkExampleTest {
    @Test
    void eachGrantedRefundIsPaidAndCountedOnceDespiteTheFailover(@TempDir Path checkpoints) throws Exception {
        List<Decision> decisions = FlinkExample.run(checkpoints);

        assertThat(decisions)
                .containsExactly(
                        new Decision("refund-1", true, 6_000),
                        new Decision("refund-2", true, 2_000),
                        new Decision("refund-3", true, 13_000),
                        new Decision("refund-4", false, 2_000),
                        new Decision("refund-5", true, 1_500),
                        new Decision("refund-6", true, 5_000),
                        new Decision("refund-7", true, 4_000),
                        new Decision("refund-8", true, 4_500));
        assertThat(Bank.INSTANCE.paidRefunds()).hasSize(7).doesNotHaveDuplicates();
        assertThat(FlinkExample.audit(decisions)).isTrue();
        assertThat(FlinkExample.audit(decisions.subList(1, 8))).isFalse();
    }
}
