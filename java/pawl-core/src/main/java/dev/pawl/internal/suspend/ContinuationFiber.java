package dev.pawl.internal.suspend;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.slf4j.LoggerFactory;

/** A fiber on {@code jdk.internal.vm.Continuation}, reached through method handles so that one jar serves every JDK. */
final class ContinuationFiber implements Fiber, Runnable {
    private static final int JDK = Runtime.version().feature();
    /** From JDK 24 a monitor no longer pins: the yield would succeed, and the next action to want it would hang. */
    private static final boolean YIELDS_WITH_MONITORS = JDK >= 24;

    private static final boolean AVAILABLE = JDK >= 21 && probe();

    private final Runnable code;
    private final Monitors monitors;
    private final Object continuation;

    ContinuationFiber(Runnable code, Monitors monitors) {
        this.monitors = monitors;
        this.code = code;
        try {
            continuation = (Object) Handles.CREATE.invokeExact((Runnable) this);
        } catch (Throwable e) {
            throw JdkInternals.rethrow(e);
        }
    }

    static boolean isAvailable() {
        return AVAILABLE;
    }

    /** The bottom frame of the fiber's stack. */
    @Override
    public void run() {
        code.run();
    }

    void resume() {
        try {
            Handles.RUN.invokeExact(continuation);
        } catch (Throwable e) {
            throw JdkInternals.rethrow(e);
        }
    }

    @Override
    public void suspend() throws CannotSuspendException {
        if (YIELDS_WITH_MONITORS && monitors.heldAbove(ContinuationFiber.class)) {
            throw CannotSuspendException.holdingMonitor();
        }
        try {
            Handles.YIELD.invokeExact();
        } catch (IllegalStateException pinned) {
            throw String.valueOf(pinned.getMessage()).contains("MONITOR")
                    ? CannotSuspendException.holdingMonitor()
                    : CannotSuspendException.underNativeFrame();
        } catch (Throwable e) {
            throw JdkInternals.rethrow(e);
        }
    }

    private static boolean probe() {
        try {
            new ContinuationFiber(() -> {}, new Monitors()).resume();
            return true;
        } catch (RuntimeException | LinkageError e) {
            LoggerFactory.getLogger(Fibers.class)
                    .warn(
                            "Continuations are not available, so Pawl falls back to parking a thread per action: {}",
                            String.valueOf(e.getCause() == null ? e : e.getCause()));
            return false;
        }
    }

    /** Constants, so that the compiler inlines through them. */
    private static final class Handles {
        static final MethodHandle CREATE;
        static final MethodHandle RUN;
        static final MethodHandle YIELD;

        static {
            try {
                MethodHandles.Lookup lookup = JdkInternals.lookup();
                Class<?> type = Class.forName("jdk.internal.vm.Continuation");
                Class<?> scopeType = Class.forName("jdk.internal.vm.ContinuationScope");
                Object scope = lookup.findConstructor(scopeType, methodType(void.class, String.class))
                        .invoke("pawl");
                CREATE = lookup.findConstructor(type, methodType(void.class, scopeType, Runnable.class))
                        .bindTo(scope)
                        .asType(methodType(Object.class, Runnable.class));
                RUN = lookup.findVirtual(type, "run", methodType(void.class))
                        .asType(methodType(void.class, Object.class));
                YIELD = lookup.findStatic(type, "yield", methodType(boolean.class, scopeType))
                        .bindTo(scope)
                        .asType(methodType(void.class));
            } catch (Throwable e) {
                throw new ExceptionInInitializerError(e);
            }
        }

        private Handles() {}
    }
}
