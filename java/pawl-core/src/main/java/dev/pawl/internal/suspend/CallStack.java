package dev.pawl.internal.suspend;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The methods on a stack and the position in each, good only for comparing. It is the JVM's own record behind a stack
 * trace, which is far cheaper than a walk.
 */
final class CallStack {
    private static final @Nullable MethodHandle BACKTRACE = backtrace();

    private final Object[] frames;
    private final int hash;

    private CallStack(Object[] frames) {
        this.frames = frames;
        hash = Arrays.deepHashCode(frames);
    }

    /** Returns null if this JVM does not tell. */
    static @Nullable CallStack of(Throwable trace) {
        return BACKTRACE == null ? null : of(trace, BACKTRACE);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CallStack && Arrays.deepEquals(frames, ((CallStack) other).frames);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    private static @Nullable CallStack of(Throwable trace, MethodHandle backtrace) {
        try {
            Object[] frames = (Object[]) backtrace.invokeExact(trace);
            return frames == null ? null : new CallStack(frames);
        } catch (Throwable e) {
            throw JdkInternals.rethrow(e);
        }
    }

    private static @Nullable MethodHandle backtrace() {
        try {
            MethodHandle getter = JdkInternals.lookup()
                    .findGetter(Throwable.class, "backtrace", Object.class)
                    .asType(methodType(Object[].class, Throwable.class));
            // The layout is the JVM's secret, so it must show that it tells two places on one line apart.
            Throwable[] places = {new Throwable(), new Throwable()};
            CallStack first = of(places[0], getter);
            return first == null || first.equals(of(places[1], getter)) ? null : getter;
        } catch (Throwable e) {
            LoggerFactory.getLogger(CallStack.class).debug("Every await will look for held monitors", e);
            return null;
        }
    }
}
