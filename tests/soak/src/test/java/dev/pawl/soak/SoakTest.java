package dev.pawl.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
    @TempDir
    Path directory;

    @Test
    void killsUnderLoadRepeatNothingAndLoseNothing() throws Exception {
        assertThat(lastLine(0, "5")).isEqualTo("kills=5 duplicates=0 lost=0");
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void callsWithoutReconcilersAreCaughtRepeatingEffects() throws Exception {
        assertThat(lastLine(1, "1", "--without-reconcilers")).matches("kills=1 duplicates=[1-9][0-9]* lost=0");
    }

    @Test
    void lostJournalIsCaughtLosingOrders() throws Exception {
        assertThat(lastLine(1, "1", "--lose-journal")).matches("kills=1 duplicates=[0-9]+ lost=[1-9][0-9]*");
    }

    @Test
    void badCountGetsTheUsage() throws Exception {
        assertThat(lastLine(2, "many")).startsWith("Usage: soak [KILLS]");
    }

    private String lastLine(int expectedStatus, String... arguments) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int status = Soak.run(List.of(arguments), directory, new PrintStream(bytes, true, UTF_8));
        String output = bytes.toString(UTF_8).strip();
        assertThat(status).as(output).isEqualTo(expectedStatus);
        return output.substring(output.lastIndexOf('\n') + 1);
    }
}
