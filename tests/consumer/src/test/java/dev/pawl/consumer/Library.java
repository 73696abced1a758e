package dev.pawl.consumer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The native library that this build put in pawl-core. */
final class Library {
    static final String ARCHITECTURE = System.getProperty("os.arch").replace("amd64", "x86_64");
    static final String PLATFORM = "linux-" + ARCHITECTURE;
    static final String RESOURCE = Jars.LIBRARIES + PLATFORM + "/libpawl_jni.so";

    private Library() {}

    static byte[] bytes() throws IOException {
        try (InputStream library = Action.class.getResourceAsStream("/" + RESOURCE)) {
            return library.readAllBytes();
        }
    }

    /** Writes a copy in which a name of a symbol, a version or a dependency is replaced by one of the same length. */
    static Path altered(Path file, String name, String replacement) throws IOException {
        String library = new String(bytes(), ISO_8859_1);
        assertThat(library.contains(name)).as("The library mentions %s", name).isTrue();
        assertThat(replacement).hasSameSizeAs(name);
        return Files.writeString(Trees.withParents(file), library.replace(name, replacement), ISO_8859_1);
    }
}
