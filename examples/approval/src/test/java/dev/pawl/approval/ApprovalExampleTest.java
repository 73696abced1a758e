package dev.pawl.approval;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.demo.stage.ChildJvm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ApprovalExampleTest {
    @AfterEach
    void killWhatIsLeft() {
        ProcessHandle.current().children().forEach(ChildJvm::kill);
    }

    @Test
    void batchGoesOnInAnotherJvmWithoutPayingTwice() throws Exception {
        Process example = ChildJvm.builder(ApprovalExample.class)
                .redirectErrorStream(true)
                .start();

        String output = new String(example.getInputStream().readAllBytes(), UTF_8);

        assertThat(example.waitFor()).as(output).isZero();
        assertThat(output)
                .containsSubsequence(
                        "waits for approval-23",
                        "SIGKILL (exit status 137) after 22 paid calls",
                        "Approved",
                        "replayed=22 run=28")
                .endsWith("\nitems=50 paid_calls=50\n");
    }
}
