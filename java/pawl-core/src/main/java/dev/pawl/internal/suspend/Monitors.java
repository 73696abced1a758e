package dev.pawl.internal.suspend;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds out whether the current fiber holds a monitor, which another action could then wait for while it has the turn. */
final class Monitors {
    private static final @Nullable LiveFrames LIVE_FRAMES = liveFrames();
    private static final int REMEMBERED_STACKS = 1_024;

    /** Where code is decides which monitors it holds, so each stack is walked once. Only the turn's holder uses this. */
    private final Set<CallStack> clear = new HashSet<>();

    /** Looks at the frames above {@code bottom.run}; those below belong to the driver. */
    boolean heldAbove(Class<?> bottom) {
        Throwable trace = new Throwable();
        CallStack stack = CallStack.of(trace);
        if (stack != null && clear.contains(stack)) {
            return false;
        }
        if (walk(bottom)) {
            return true;
        }
        // The JVM cuts a deep trace short, and what is left does not tell one stack from another.
        if (stack != null
                && Arrays.stream(trace.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(bottom.getName())
                                && frame.getMethodName().equals("run"))) {
            if (clear.size() >= REMEMBERED_STACKS) {
                clear.clear();
            }
            clear.add(stack);
        }
        return false;
    }

    private static boolean walk(Class<?> bottom) {
        LiveFrames live = LIVE_FRAMES;
        if (live == null) {
            return heldByThread();
        }
        return live.walker.walk(frames -> frames.takeWhile(frame -> frame.getDeclaringClass() != bottom
                        || !frame.getMethodName().equals("run"))
                .anyMatch(live::holdsMonitor));
    }

    /** Ten times slower, but public API. */
    private static boolean heldByThread() {
        long[] self = {Thread.currentThread().getId()};
        return ManagementFactory.getThreadMXBean()
                        .getThreadInfo(self, true, false)[0]
                        .getLockedMonitors()
                        .length
                > 0;
    }

    private static @Nullable LiveFrames liveFrames() {
        try {
            return new LiveFrames(JdkInternals.lookup());
        } catch (Throwable e) {
            LoggerFactory.getLogger(Monitors.class).debug("Held monitors will be found through ThreadMXBean", e);
            return null;
        }
    }

    private static final class LiveFrames {
        final StackWalker walker;
        private final MethodHandle getMonitors;

        LiveFrames(MethodHandles.Lookup lookup) throws Throwable {
            Class<?> frame = Class.forName("java.lang.LiveStackFrame");
            walker = (StackWalker) lookup.findStatic(frame, "getStackWalker", methodType(StackWalker.class, Set.class))
                    .invoke(EnumSet.of(StackWalker.Option.RETAIN_CLASS_REFERENCE));
            getMonitors = lookup.findVirtual(frame, "getMonitors", methodType(Object[].class))
                    .asType(methodType(Object[].class, StackWalker.StackFrame.class));
        }

        boolean holdsMonitor(StackWalker.StackFrame frame) {
            try {
                // An interpreted frame keeps an empty slot for each monitor that it has released.
                for (Object monitor : (Object[]) getMonitors.invokeExact(frame)) {
                    if (monitor != null) {
                        return true;
                    }
                }
                return false;
            } catch (Throwable e) {
                throw JdkInternals.rethrow(e);
            }
        }
    }
}
