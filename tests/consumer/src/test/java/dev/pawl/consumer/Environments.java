package dev.pawl.consumer;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Takes things out of a process's environment, as if the machine did not have them. */
final class Environments {
    private Environments() {}

    static Map<String, String> without(Map<String, String> environment, String namePattern) {
        Map<String, String> rest = new HashMap<>(environment);
        rest.keySet().removeIf(name -> name.matches(namePattern));
        return rest;
    }

    /** Rust can share a directory with the shell's own tools, so PATH becomes {@code bin}, with links to the rest. */
    static Map<String, String> withoutRust(Map<String, String> environment, Path bin) throws IOException {
        Files.createDirectories(bin);
        for (String directory : environment.get("PATH").split(File.pathSeparator, -1)) {
            for (File command : Objects.requireNonNullElse(new File(directory).listFiles(), new File[0])) {
                Path link = bin.resolve(command.getName());
                if (!command.getName().matches("(cargo|rust).*") && !Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                    Files.createSymbolicLink(link, command.toPath().toAbsolutePath());
                }
            }
        }
        Map<String, String> rest = without(environment, "(CARGO|RUST|ROCKSDB|LIBCLANG).*");
        rest.put("PATH", bin.toString());
        return rest;
    }
}
