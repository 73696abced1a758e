package dev.pawl.demo.stage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts JVMs that cannot outlive this one. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Returns a builder for a JVM like this one. A child's {@code main} should call {@link #exitWithParent}. */
    public static ProcessBuilder builder(Class<?> mainClass, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Without this, JDK 24 and later print a warning when a native library is loaded.
                "--enable-native-access=ALL-UNNAMED",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                mainClass.getName()));
        for (Object argument : arguments) {
            command.add(argument.toString());
        }
        return new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    /** Halts this JVM when its standard input ends, which it does however the parent dies. */
    public static void exitWithParent() {
        Thread watcher = new Thread(ChildJvm::haltAtEndOfInput, "parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
    }

    /** Sends SIGKILL, and waits until the process is gone. */
    public static void kill(ProcessHandle process) {
        process.destroyForcibly();
        process.onExit().join();
    }

    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Lost touch with the parent process: " + e);
        }
        Runtime.getRuntime().halt(1);
    }
}
