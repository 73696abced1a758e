package dev.pawl.bench.run;

import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Owns a run's files and processes. It is synchronized so that nothing new appears while Ctrl-C cleans up. */
public final class Scratch implements AutoCloseable {
    private final Path root;
    private int directories;
    private boolean closed;

    public Scratch(Path parent) throws IOException {
        root = Files.createTempDirectory(parent.toAbsolutePath().normalize(), "pawl-bench-");
        // PostgreSQL may run as another user.
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx--x--x"));
    }

    public synchronized Path newDirectory() throws IOException {
        requireOpen();
        return Files.createDirectory(root.resolve(Integer.toString(directories++)));
    }

    /** Returns a synced copy of a journal, so that opening it does not pay for the copying. */
    public synchronized Path copyOf(Path journal) throws IOException {
        Path copy = newDirectory();
        List<Path> files;
        try (Stream<Path> all = Files.walk(journal)) {
            files = all.filter(Files::isRegularFile).collect(Collectors.toList());
        }
        for (Path file : files) {
            Path target = copy.resolve(journal.relativize(file));
            Files.createDirectories(target.getParent());
            // Tables never change.
            sync(file.toString().endsWith(".sst") ? Files.createLink(target, file) : Files.copy(file, target));
        }
        return copy;
    }

    synchronized Process start(ProcessBuilder builder) throws IOException {
        requireOpen();
        return builder.start();
    }

    /** Ends every process and deletes every file. */
    public synchronized void clear() {
        ProcessHandle.current().children().forEach(Scratch::kill);
        deleteContents(root.toFile());
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            clear();
            delete(root.toFile());
        }
    }

    static void kill(ProcessHandle process) {
        List<ProcessHandle> descendants = process.descendants().collect(Collectors.toList());
        if (!descendants.isEmpty()) {
            // A peer's wrapper ends by itself, once its servers are gone and no longer write files.
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join();
        }
        process.destroyForcibly();
        process.onExit().join();
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("The run was interrupted");
        }
    }

    private static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            channel.force(true);
        }
    }

    private static void deleteContents(File directory) {
        File[] entries = Files.isSymbolicLink(directory.toPath()) ? null : directory.listFiles();
        for (File entry : entries == null ? new File[0] : entries) {
            deleteContents(entry);
            delete(entry);
        }
    }

    private static void delete(File file) {
        if (!file.delete() && file.exists()) {
            System.err.println("Could not delete " + file);
        }
    }
}
