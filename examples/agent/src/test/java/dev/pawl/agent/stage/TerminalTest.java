package dev.pawl.agent.stage;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TerminalTest {
    @Test
    void controlCharactersAreSpelledOutAndOtherTextIsKept() {
        assertThat(Terminal.escape("\u001b[2J\r\n\u009b\u202e café 🙂"))
                .isEqualTo("\\u001b[2J\\u000d\\n\\u009b\\u202e café 🙂");
    }
}
