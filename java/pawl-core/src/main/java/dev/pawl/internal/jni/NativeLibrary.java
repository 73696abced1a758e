package dev.pawl.internal.jni;

import dev.pawl.PawlException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the library that the jar carries. */
public final class NativeLibrary {
    /** Names the directory to extract to, where the temporary one does not allow executable files. */
    public static final String DIRECTORY_PROPERTY = "pawl.native.dir";

    private static boolean loaded;

    private NativeLibrary() {}

    /** Loads the library once per class loader. */
    public static synchronized void load() {
        if (loaded) {
            return;
        }
        String platform = platform(System.getProperty("os.name"), System.getProperty("os.arch"));
        String name = System.mapLibraryName("pawl_jni");
        Path directory = Path.of(System.getProperty(DIRECTORY_PROPERTY, System.getProperty("java.io.tmpdir")));
        try (InputStream library = NativeLibrary.class.getResourceAsStream(platform + "/" + name)) {
            if (library == null) {
                throw new PawlException(
                        "This pawl-core jar has no native library for " + platform
                                + ". Build the jar on this platform with ./dev dist.",
                        null);
            }
            // A file can belong to only one class loader, so each gets a fresh name.
            Path copy = Files.createTempFile(directory, "pawl-", "-" + name);
            try {
                try (OutputStream out = Files.newOutputStream(copy)) {
                    library.transferTo(out);
                }
                loadFile(copy);
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new PawlException(
                    "Pawl's native library cannot be loaded from " + directory + ": " + e
                            + ". If that directory is missing, full or mounted noexec, name another with -D"
                            + DIRECTORY_PROPERTY + "=DIRECTORY.",
                    e);
        }
        loaded = true;
    }

    /** As it loads, the library looks the JDK's classes up through the context class loader, so that one must work. */
    private static void loadFile(Path library) {
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
        try {
            System.load(library.toAbsolutePath().toString());
        } finally {
            thread.setContextClassLoader(context);
        }
    }

    private static String platform(String osName, String architecture) {
        String os = osName.startsWith("Mac")
                ? "macos"
                : osName.toLowerCase(Locale.ROOT).replace(' ', '_');
        return os + "-" + (architecture.equals("amd64") ? "x86_64" : architecture);
    }
}
