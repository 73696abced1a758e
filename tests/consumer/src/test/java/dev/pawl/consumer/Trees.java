package dev.pawl.consumer;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Directories of files. */
final class Trees {
    private Trees() {}

    static List<Path> files(Path root) throws IOException {
        try (Stream<Path> paths = Files.walk(root)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        }
    }

    static List<String> names(List<Path> files) {
        return files.stream().map(file -> file.getFileName().toString()).toList();
    }

    static String searchPath(List<Path> entries) {
        return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }

    static Path withParents(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        return file;
    }

    static void write(Path file, String text) throws IOException {
        Files.writeString(withParents(file), text);
    }

    /** Copies a text file or a directory of them, with Pawl's version in place of {@code @pawl@}. */
    static void fill(Path template, Path target) throws IOException {
        for (Path file : files(template)) {
            write(
                    target.resolve(template.relativize(file)),
                    Files.readString(file).replace("@pawl@", Build.VERSION));
        }
    }

    static void delete(Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> paths = Files.walk(root)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
