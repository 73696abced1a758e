package dev.pawl.internal.suspend;

import dev.pawl.internal.jni.Native;
import dev.pawl.internal.jni.NativeLibrary;
import java.lang.invoke.MethodHandles;

/** The way to the two JDK internals that Pawl uses: continuations, and the monitors of a stack frame. */
final class JdkInternals {
    /** Set to false, this makes Pawl do without them, as it does when a JDK refuses. */
    static final String PROPERTY = "pawl.jdk.internals";

    private JdkInternals() {}

    static MethodHandles.Lookup lookup() throws IllegalAccessException {
        if (!Boolean.parseBoolean(System.getProperty(PROPERTY, "true"))) {
            throw new IllegalAccessException(PROPERTY + " is false");
        }
        NativeLibrary.load();
        return Native.trustedLookup();
    }

    static RuntimeException rethrow(Throwable failure) {
        if (failure instanceof Error) {
            throw (Error) failure;
        }
        return failure instanceof RuntimeException ? (RuntimeException) failure : new IllegalStateException(failure);
    }
}
