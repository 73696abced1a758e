package dev.pawl.internal.suspend;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** What code expects of its thread, and must take along when threads are shared: a class loader and an MDC. */
public final class Ambient {
    private final @Nullable ClassLoader loader;
    private final @Nullable Map<String, String> logContext;

    private Ambient(@Nullable ClassLoader loader, @Nullable Map<String, String> logContext) {
        this.loader = loader;
        this.logContext = logContext;
    }

    public static Ambient of(@Nullable ClassLoader loader) {
        return new Ambient(loader, null);
    }

    public static Ambient capture() {
        return new Ambient(Thread.currentThread().getContextClassLoader(), MDC.getCopyOfContextMap());
    }

    /** As {@link #capture}, but returns this one if nothing has changed, so that most actions share it. */
    public Ambient recapture() {
        Ambient now = capture();
        return Objects.equals(loader, now.loader) && Objects.equals(logContext, now.logContext) ? this : now;
    }

    public void install() {
        Thread.currentThread().setContextClassLoader(loader);
        if (logContext == null || logContext.isEmpty()) {
            MDC.clear();
        } else {
            MDC.setContextMap(logContext);
        }
    }
}
