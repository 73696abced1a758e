package dev.pawl.agent.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.agent.Answer;
import dev.pawl.agent.Answer.Status;
import org.junit.jupiter.api.Test;

class AuditTest {
    private final Audit audit = new Audit(1);

    @Test
    void completionThatWasCutOffAndAnswerThatFlinkReplaysAreNoFaults() {
        audit.requested("turn 1");
        audit.requested("turn 1");
        audit.finished("turn 1");
        audit.answered(new Answer("ticket", Status.ANSWERED, "Hello"));
        audit.answered(new Answer("ticket", Status.ANSWERED, "Hello"));

        assertThat(audit.faults()).isEmpty();
    }

    @Test
    void eachFaultIsCountedAndNamed() {
        audit.finished("turn 1");
        audit.requested("turn 1");
        audit.refunded("A-1");
        audit.refunded("A-1");
        audit.answered(new Answer("ticket", Status.ANSWERED, "Hello"));
        audit.answered(new Answer("ticket", Status.FAILED, "401"));

        assertThat(audit.faults()).hasSize(4);
        assertThat(audit.summary(0)).isEqualTo("tickets=0 completions=1 cut_off=0 repeated=1 refunds=2 duplicated=1");
    }
}
