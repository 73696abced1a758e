package dev.pawl.consumer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A running process, with both of its output streams in one file. */
final class Command implements AutoCloseable {
    /** A first run downloads Maven's plugins. */
    private static final int PATIENCE_MINUTES = 10;

    private final List<String> words;
    private final Path output;
    private final Process process;

    Command(Path directory, Map<String, String> environment, List<String> words) throws IOException {
        this.words = words;
        output = Files.createTempFile("pawl-command-", ".txt");
        // Java itself would look the command up on its own PATH, and not on the one given.
        ProcessBuilder builder = new ProcessBuilder(join(List.of("/usr/bin/env"), words))
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        process = builder.start();
        process.getOutputStream().close();
    }

    /** Runs a command that must succeed, and returns its output. */
    static String run(Path directory, Map<String, String> environment, List<String> words) throws Exception {
        try (Command command = new Command(directory, environment, words)) {
            return command.expectExit(0);
        }
    }

    /** Runs a command that must exit with status 1, and returns its output. */
    static String fail(Path directory, Map<String, String> environment, List<String> words) throws Exception {
        try (Command command = new Command(directory, environment, words)) {
            return command.expectExit(1);
        }
    }

    static List<String> join(List<String> first, List<String> second) {
        List<String> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    Process process() {
        return process;
    }

    String expectExit(int status) throws Exception {
        boolean ended = process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES);
        String printed = new String(Files.readAllBytes(output), UTF_8);
        assertThat(ended).as("%s has ended. It printed:%n%s", words, printed).isTrue();
        assertThat(process.exitValue())
                .as("The status of %s. It printed:%n%s", words, printed)
                .isEqualTo(status);
        return printed;
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        Files.delete(output);
    }
}
