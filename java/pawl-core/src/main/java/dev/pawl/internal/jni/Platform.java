package dev.pawl.internal.jni;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Names the jar's directories of native libraries. The build's {@code pawl.Platforms} writes the same names. */
final class Platform {
    private Platform() {}

    /** Returns a name such as {@code linux-x86_64}, {@code linux-musl-x86_64} or {@code macos-aarch64}. */
    static String current() {
        String name = System.getProperty("os.name");
        String os =
                name.startsWith("Mac") ? "macos" : name.toLowerCase(Locale.ROOT).replace(' ', '_');
        String architecture =
                System.getProperty("os.arch").replace("amd64", "x86_64").replace("arm64", "aarch64");
        return os + (os.equals("linux") && runsOnMusl() ? "-musl-" : "-") + architecture;
    }

    /** Returns the library's resource, relative to this package. */
    static String library(String platform) {
        return platform + (platform.startsWith("macos") ? "/libpawl_jni.dylib" : "/libpawl_jni.so");
    }

    /** Returns the usual platforms that this jar has a library for. A class loader cannot list a directory. */
    static List<String> carried() {
        List<String> carried = new ArrayList<>();
        for (String os : List.of("linux", "linux-musl", "macos")) {
            for (String architecture : List.of("x86_64", "aarch64")) {
                String platform = os + "-" + architecture;
                if (Platform.class.getResource(library(platform)) != null) {
                    carried.add(platform);
                }
            }
        }
        return carried;
    }

    /** Asks what this process has mapped, since a machine can have both C libraries installed. */
    private static boolean runsOnMusl() {
        try {
            return Files.readString(Path.of("/proc/self/maps"), ISO_8859_1).contains("/ld-musl-");
        } catch (IOException noProc) {
            return false;
        }
    }
}
