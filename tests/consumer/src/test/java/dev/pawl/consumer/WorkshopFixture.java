package dev.pawl.consumer;

import java.nio.file.Path;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** One workshop for the whole run, which JUnit closes at the end, and a directory for each test. */
abstract class WorkshopFixture {
    static Workshop workshop;

    @RegisterExtension
    static final BeforeAllCallback SHARE = context -> workshop =
            context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).getOrComputeIfAbsent(Workshop.class);

    @TempDir
    Path directory;
}
