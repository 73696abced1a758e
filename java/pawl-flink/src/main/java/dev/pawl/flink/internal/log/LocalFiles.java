package dev.pawl.flink.internal.log;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;
import static java.nio.file.attribute.PosixFilePermissions.fromString;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * What Flink's local file system leaves out: it sets no permissions, syncs no directory, and lists one that it cannot
 * read as absent.
 */
final class LocalFiles {
    /** A channel copies what it writes into direct memory, of which a TaskManager has little. */
    private static final int SLICE_BYTES = 256 << 10;

    private static final FileAttribute<?> OWNERS_FILE = asFileAttribute(fromString("rw-------"));
    private static final FileAttribute<?> OWNERS_DIRECTORY = asFileAttribute(fromString("rwx------"));

    private LocalFiles() {}

    /** Makes a durable file for its owner alone, and so the directories from {@code root} down. */
    static void write(Path root, Path file, byte[] bytes) throws IOException {
        Path directory = Objects.requireNonNull(file.getParent());
        createDirectories(root, directory);
        try (FileChannel channel = FileChannel.open(file, Set.of(CREATE, TRUNCATE_EXISTING, WRITE), OWNERS_FILE)) {
            writeDurably(channel, bytes);
        }
        force(directory);
    }

    /** Closing the file each time is what lets another client of a network file system see the bytes. */
    static void append(Path file, long offset, byte[] bytes) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            writeDurably(channel.position(offset), bytes);
        }
    }

    static void sync(Path file) throws IOException {
        force(file);
        force(Objects.requireNonNull(file.getParent()));
    }

    private static void writeDurably(FileChannel channel, byte[] bytes) throws IOException {
        for (int at = 0; at < bytes.length; ) {
            at += channel.write(ByteBuffer.wrap(bytes, at, Math.min(bytes.length - at, SLICE_BYTES)));
        }
        channel.force(false);
    }

    private static void createDirectories(Path root, Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDirectories(root, parent);
            // Those above can be shared with the jobs of other users.
            if (directory.startsWith(root)) {
                Files.createDirectories(directory, OWNERS_DIRECTORY);
            } else {
                Files.createDirectories(directory);
            }
            force(parent);
        }
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    static List<String> list(Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            entries.forEach(entry -> names.add(entry.getFileName().toString()));
        } catch (NoSuchFileException absent) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return names;
    }
}
