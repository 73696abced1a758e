package dev.pawl.demo.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DemoTest {
    @TempDir
    Path directory;

    @AfterEach
    void killWhatIsLeft() {
        ProcessHandle.current().children().forEach(ChildJvm::kill);
    }

    @Test
    void bundledOrdersAreChargedOnceAcrossTheKill() throws Exception {
        assertThat(outputOf(start(), 0))
                .contains("SIGKILL (exit status 137)")
                .contains("quotes: 3 replayed, 0 run; payment: reconciled (had landed)\n")
                .contains("quotes: 3 replayed, 0 run; payment: reconciled (never happened), then run\n")
                .containsPattern("were refused: [1-9]")
                .endsWith("\norders=8 charges=8 duplicates=0\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 600})
    void anyNumberOfOrdersIsChargedOnce(int count) throws Exception {
        assertThat(outputOf(start(orders(count)), 0))
                .contains("SIGKILL (exit status 137)")
                .containsPattern("reconciled=[1-9]")
                .endsWith("\norders=" + count + " charges=" + count + " duplicates=0\n");
    }

    @Test
    void badLineStopsTheDemoBeforeAnythingStarts() throws Exception {
        Path file = Files.write(directory.resolve("bad.jsonl"), List.of(OrderFile.EXAMPLE, "{"));

        assertThat(outputOf(start(file), 2)).contains(file + ", line 2: ").doesNotContain("The shop");
    }

    @Test
    void childrenDieWhenTheDemoIsKilled() throws Exception {
        Process demo = start(orders(20_000));
        assertThat(demo.inputReader().lines().anyMatch(line -> line.startsWith("Worker")))
                .isTrue();
        List<ProcessHandle> children = demo.children().toList();
        assertThat(children).hasSize(2);

        ChildJvm.kill(demo.toHandle());

        for (ProcessHandle child : children) {
            assertThat(child.onExit()).succeedsWithin(Duration.ofSeconds(60));
        }
    }

    private Path orders(int count) throws IOException {
        List<String> lines = IntStream.range(0, count)
                .mapToObj(id -> "{\"id\": " + id + ", \"amount\": 5}")
                .toList();
        return Files.write(directory.resolve("orders.jsonl"), lines);
    }

    private Process start(Object... arguments) throws IOException {
        ProcessBuilder builder = ChildJvm.builder(Demo.class, arguments).redirectErrorStream(true);
        // A demo that is killed cannot delete its journal.
        builder.command().add(1, "-Djava.io.tmpdir=" + directory);
        return builder.start();
    }

    private static String outputOf(Process demo, int expectedStatus) throws Exception {
        String output = new String(demo.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(demo.waitFor()).as(output).isEqualTo(expectedStatus);
        return output;
    }
}
