package dev.pawl.saga;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.demo.stage.ChildJvm;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SagaExampleTest {
    @AfterEach
    void killWhatIsLeft() {
        ProcessHandle.current().children().forEach(ChildJvm::kill);
    }

    @Test
    void onlyTheConfirmedTripKeepsItsBookings() throws Exception {
        Process example =
                ChildJvm.builder(SagaExample.class).redirectErrorStream(true).start();

        String output = new String(example.getInputStream().readAllBytes(), UTF_8);

        assertThat(example.waitFor()).as(output).isZero();
        assertThat(output)
                .containsSubsequence("Ada goes to Lisbon", "no car left", "released the car", "ActionCancelled")
                .endsWith("\nconfirmed=3 sold_out=0 cancelled=0\n");
    }
}
