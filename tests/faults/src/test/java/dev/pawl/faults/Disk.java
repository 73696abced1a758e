package dev.pawl.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Controls the shim that the build preloads into this JVM: {@code native/core/tests/journal/shim.c}. */
final class Disk {
    private final Path root = Path.of(
            Objects.requireNonNull(System.getenv("PAWL_DISK"), "Run this through Gradle, which sets PAWL_DISK"));

    /** Starts with an empty, healthy volume. */
    Disk() throws IOException {
        mend();
        try (Stream<Path> paths = Files.walk(Files.createDirectories(root))) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).collect(Collectors.toList())) {
                Files.delete(path);
            }
        }
        Files.createDirectories(root.resolve("volume"));
    }

    Path journal() {
        return root.resolve("volume/journal");
    }

    void fail(Fault fault) throws IOException {
        Files.createSymbolicLink(root.resolve("fault"), Path.of(fault.kind + " 0"));
    }

    void mend() throws IOException {
        Files.deleteIfExists(root.resolve("fault"));
    }

    enum Fault {
        FULL("full", "No space left on device"),
        FAILED_SYNC("sync", "Input/output error"),
        READ_ONLY("readonly", "Read-only file system"),
        DENIED("denied", "Permission denied");

        final String kind;
        final String message;

        Fault(String kind, String message) {
            this.kind = kind;
            this.message = message;
        }
    }
}
