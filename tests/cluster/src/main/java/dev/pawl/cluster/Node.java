package dev.pawl.cluster;

import dev.pawl.cluster.process.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A process that one of Flink's scripts starts, with a configuration and a disk of its own, as if on its own machine. */
final class Node {
    /** These JVMs live for seconds, on few cores. Only the TaskManagers, which run Pawl, verify their classes. */
    private static final String QUICK_START =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData -XX:MetaspaceSize=128m"
                    + " -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    private final Path directory;
    private final Child process;

    Node(Path flink, Path directory, Map<String, String> shared, String script, List<String> arguments)
            throws IOException {
        this.directory = directory;
        Path conf = Files.createDirectories(directory.resolve("conf"));
        Files.createDirectories(disk());
        for (String file : List.of("log4j-console.properties", "log4j-cli.properties")) {
            Files.copy(flink.resolve("conf").resolve(file), conf.resolve(file));
        }

        Map<String, String> settings = new TreeMap<>(shared);
        settings.put("io.tmp.dirs", disk().toString());
        settings.put("env.java.opts.taskmanager", "-XX:+BytecodeVerificationRemote");
        settings.put("env.pid.dir", directory.toString());
        settings.put("env.log.dir", directory.toString());
        settings.put(
                "env.java.opts.all",
                moduleOptions(flink) + " -Djava.io.tmpdir=" + disk() + " -Xlog:library=info:file=" + libraryLog());
        List<String> lines = new ArrayList<>();
        settings.forEach((key, value) -> lines.add(key + ": " + value));
        Files.write(conf.resolve("config.yaml"), lines);

        List<String> command =
                new ArrayList<>(List.of(flink.resolve("bin").resolve(script).toString()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("FLINK_") || name.startsWith("HADOOP_"));
        environment.put("FLINK_CONF_DIR", conf.toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        // Unlike Flink's own setting, this also reaches the JVMs in which the scripts parse the configuration.
        environment.put("JDK_JAVA_OPTIONS", QUICK_START);
        process = new Child(builder, directory.resolve("output.txt"));
    }

    Child process() {
        return process;
    }

    /** Returns the directory that holds everything that the process stores locally. */
    Path disk() {
        return directory.resolve("disk");
    }

    /** Returns how many copies of Pawl's native library the JVM says that it has loaded. */
    long nativeLoads() throws IOException {
        return !Files.exists(libraryLog())
                ? 0
                : Files.readAllLines(libraryLog()).stream()
                        .filter(line -> line.contains("Loaded library") && line.contains("pawl_jni"))
                        .count();
    }

    private Path libraryLog() {
        return directory.resolve("libraries.txt");
    }

    /** Returns the {@code --add-opens} options of the distribution's own configuration. */
    private static String moduleOptions(Path flink) throws IOException {
        return Files.readAllLines(flink.resolve("conf/config.yaml")).stream()
                .map(String::strip)
                .filter(line -> line.startsWith("all: --add-"))
                .map(line -> line.substring("all: ".length()))
                .findFirst()
                .orElseThrow(() -> new IOException(flink + "/conf/config.yaml does not set env.java.opts.all"));
    }
}
