package dev.pawl.consumer;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A directory outside the checkout, with a clone that {@code ./dev publish} has run in, and a user's projects. */
final class Workshop implements AutoCloseable {
    /** Stands in for the user's local Maven repository. It lasts, so that Maven downloads its plugins only once. */
    static final Path REPOSITORY = Build.PROJECT.resolve("build/maven-repository");

    private static final Pattern DAEMON_LOG = Pattern.compile("daemon-(\\d+)\\.out\\.log");

    final Path root;
    final Path clone;

    /** Has all of Pawl's build tools. */
    final Map<String, String> developer = new HashMap<>(System.getenv());

    final Map<String, String> withoutRust;

    private final Path daemons;
    private boolean published;

    Workshop() throws Exception {
        root = Files.createTempDirectory("pawl-consumer-").toRealPath();
        clone = root.resolve("pawl");
        daemons = Files.createDirectory(root.resolve("daemons"));
        developer.put("JAVA_HOME", System.getProperty("java.home"));
        // One daemon serves all of these builds. Its own registry keeps it apart from the developer's.
        developer.put(
                "GRADLE_OPTS",
                System.getenv().getOrDefault("GRADLE_OPTS", "") + " -Dorg.gradle.daemon.registry.base=" + daemons
                        + " -Dorg.gradle.daemon.idletimeout=120000 -XX:TieredStopAtLevel=1");
        developer.merge("MAVEN_OPTS", "-XX:TieredStopAtLevel=1", (theirs, ours) -> theirs + " " + ours);
        Path target = Build.CHECKOUT.resolve(System.getenv().getOrDefault("CARGO_TARGET_DIR", "target"));
        developer.put("CARGO_TARGET_DIR", target.toString());
        withoutRust = Environments.withoutRust(developer, root.resolve("bin"));
        copyCheckout();
    }

    /** Takes what a clone would have once all is committed. With the same times, Cargo has nothing to compile. */
    private void copyCheckout() throws Exception {
        List<String> list = List.of("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
        for (String name : Command.run(Build.CHECKOUT, developer, list).split("\0", -1)) {
            Path file = Build.CHECKOUT.resolve(name);
            if (Files.isRegularFile(file)) {
                Path copy = Trees.withParents(clone.resolve(name));
                Files.copy(file, copy, StandardCopyOption.COPY_ATTRIBUTES, StandardCopyOption.REPLACE_EXISTING);
                // The copy alone drops the nanoseconds.
                Files.setLastModifiedTime(copy, Files.getLastModifiedTime(file));
            }
        }
    }

    /** Returns a published file, such as {@code pawl-core} and {@code -sources.jar}. */
    Path artifact(String name, String suffix) throws Exception {
        publish();
        return REPOSITORY.resolve(artifactPath(name, suffix));
    }

    static String artifactPath(String name, String suffix) {
        return "dev/pawl/" + name + "/" + Build.VERSION + "/" + name + "-" + Build.VERSION + suffix;
    }

    /** Makes a project of the application's sources and these directories of {@code projects/}. */
    Path project(String name, String... templates) throws IOException {
        Path project = root.resolve(name);
        for (String sources : List.of("src/main/java", "src/test/java/shop")) {
            Trees.fill(Build.PROJECT.resolve(sources), project.resolve(sources));
        }
        for (String template : templates) {
            Trees.fill(Build.PROJECT.resolve("projects").resolve(template), project);
        }
        return project;
    }

    /** Runs Gradle as a user who has the published jars, no Rust and one JDK. */
    String gradle(Path project, String... arguments) throws Exception {
        publish();
        return gradle(
                project, withoutRust, Command.join(List.of("-Dmaven.repo.local=" + REPOSITORY), List.of(arguments)));
    }

    String gradle(Path project, Map<String, String> environment, List<String> arguments) throws Exception {
        // The same JVM arguments as the clone's, or each build would get a daemon.
        List<String> properties = Files.readAllLines(clone.resolve("gradle.properties")).stream()
                .filter(line -> line.matches("org\\.gradle\\.(jvmargs|caching|vfs\\.watch)=.*"))
                .toList();
        Files.write(
                project.resolve("gradle.properties"),
                Command.join(properties, List.of("org.gradle.java.installations.auto-detect=false")));
        return Command.run(
                project,
                Environments.without(environment, "PAWL_JDK_.*"),
                Command.join(List.of(Build.GRADLE), arguments));
    }

    /** Runs Maven as such a user, and has each module copy the jars that it runs with to {@code target/dependency}. */
    String maven(Path project, String... phases) throws Exception {
        publish();
        List<String> maven =
                List.of("mvn", "--batch-mode", "--no-transfer-progress", "-Dmaven.repo.local=" + REPOSITORY);
        List<String> copy = List.of(
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies",
                "-DincludeScope=runtime",
                "-DincludeTypes=jar");
        return Command.run(project, withoutRust, Command.join(Command.join(maven, List.of(phases)), copy));
    }

    private void publish() throws Exception {
        if (!published) {
            Trees.delete(REPOSITORY.resolve("dev/pawl"));
            Command.run(clone, developer, List.of("./dev", "publish", REPOSITORY.toString()));
            published = true;
        }
    }

    @Override
    public void close() throws IOException {
        for (String name : Trees.names(Trees.files(daemons))) {
            Matcher log = DAEMON_LOG.matcher(name);
            if (log.matches()) {
                ProcessHandle.of(Long.parseLong(log.group(1)))
                        .filter(Workshop::isDaemon)
                        .ifPresent(ProcessHandle::destroyForcibly);
            }
        }
        Trees.delete(root);
    }

    /** One that has ended may have left its id to another process. */
    private static boolean isDaemon(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("GradleDaemon");
    }
}
