package dev.pawl.cluster.process;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A process that cannot outlive this one, with its output in a file. */
public final class Child implements AutoCloseable {
    /** Input that ends without a line means that this JVM has died, in whatever way. */
    private static final String GUARD = "trap '' INT TERM HUP; read -r dismissed || kill -KILL \"$0\"";

    private final Process process;
    private final Path output;

    public Child(ProcessBuilder command, Path output) throws IOException {
        this.output = output;
        process = command.redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        Process guard = new ProcessBuilder("sh", "-c", GUARD, Long.toString(process.pid())).start();
        // The id of a process that has ended can be given to another.
        Object unused = process.onExit().thenRun(() -> dismiss(guard));
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public int exitStatus() {
        return process.exitValue();
    }

    public String output() throws IOException {
        return Files.readString(output, StandardCharsets.ISO_8859_1);
    }

    public void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException("A process ended with status " + exitStatus() + ". See " + output);
        }
    }

    /** Sends the signal with this name, such as STOP. */
    public void signal(String name) throws IOException, InterruptedException {
        requireAlive();
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid())
                .inheritIO()
                .start();
        if (kill.waitFor() != 0) {
            throw new IOException("Could not send SIG" + name + " to process " + pid());
        }
    }

    /** Sends SIGKILL, which also ends a stopped process, and waits until it is gone. */
    @Override
    public void close() {
        List<ProcessHandle> descendants =
                process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private static void dismiss(Process guard) {
        try (OutputStream input = guard.getOutputStream()) {
            input.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
