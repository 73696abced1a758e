package dev.pawl.agent.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.agent.OpenAiModel;
import dev.pawl.demo.stage.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AgentExampleTest {
    private static final String KEY = "sk-not-to-be-seen";

    @AfterEach
    void killWhatIsLeft() {
        ProcessHandle.current().children().forEach(ChildJvm::kill);
    }

    @Test
    void killedJobRepeatsNoCompletionAndNoRefundAndLeavesNoKeyBehind(@TempDir Path temporary) throws Exception {
        Path kept = temporary.resolve("kept");
        ProcessBuilder builder = ChildJvm.builder(AgentExample.class, "--keep", kept);
        builder.command().add(1, "-XX:TieredStopAtLevel=1");
        builder.environment().put(OpenAiModel.KEY_VARIABLE, KEY);
        Process example = builder.redirectErrorStream(true).start();

        String output = new String(example.getInputStream().readAllBytes(), UTF_8);

        assertThat(example.waitFor()).as(output).isZero();
        assertThat(output)
                .startsWith("The model is SCRIPTED")
                .containsSubsequence("status 429, Retry-After 1", "ticket-1 ANSWERED: Hello.\\nOrder A-1 is on its way")
                .containsSubsequence(
                        "pays for B-2, and its reply is lost",
                        "SIGKILL (exit status 137)",
                        "tells a reconciler",
                        "ticket-2 ANSWERED: Hello.\\nOrder B-2 is refunded, with receipt R-1.")
                .containsSubsequence("ticket-4 OUT_OF_TURNS", "SIGKILL", "ticket-4 OUT_OF_TURNS: (the same again)")
                .doesNotContain(KEY)
                .endsWith("\ntickets=4 completions=13 cut_off=1 repeated=0 refunds=2 duplicated=0\n");
        assertThat(filesWith("cancel_order", kept)).as("the journal").isNotEmpty();
        assertThat(filesWith(KEY, kept)).isEmpty();
    }

    private static List<Path> filesWith(String text, Path directory) throws IOException {
        List<Path> found = new ArrayList<>();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (Files.readString(file, ISO_8859_1).contains(text)) {
                    found.add(file);
                }
            }
        }
        return found;
    }
}
