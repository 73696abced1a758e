package dev.pawl.demo.stage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Keeps an example from leaving anything behind. */
public final class Scratch {
    private Scratch() {}

    /** Returns a new directory. When this JVM exits, its children are killed and the directory is deleted. */
    public static Path directory(String prefix) throws IOException {
        Path directory = Files.createTempDirectory(prefix);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(directory)));
        return directory;
    }

    private static void cleanUp(Path directory) {
        ProcessHandle.current().children().forEach(ChildJvm::kill);
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            System.err.println("Could not delete " + directory + ": " + e);
        }
    }
}
