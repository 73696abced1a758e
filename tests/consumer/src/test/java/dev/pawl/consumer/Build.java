package dev.pawl.consumer;

import java.nio.file.Path;
import java.util.Objects;

/** What the build that runs these tests tells them. */
final class Build {
    static final Path CHECKOUT = Path.of(property("checkout"));
    static final Path PROJECT = CHECKOUT.resolve("tests/consumer");
    static final String VERSION = property("version");
    static final String GRADLE = property("gradle");
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String NEWEST_JAVA = property("newestJava");
    static final String JACKSON_FLOOR = property("jackson.floor");
    static final String JACKSON_OLDEST = property("jackson.oldest");
    static final String JACKSON_NEWEST = property("jackson.newest");

    /** The application and Pawl, as this build compiled them. */
    static final String CLASS_PATH = System.getProperty("java.class.path");

    private Build() {}

    private static String property(String name) {
        return Objects.requireNonNull(System.getProperty("pawl.test." + name), name);
    }
}
