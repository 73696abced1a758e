package dev.pawl.internal.suspend;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds out whether the current fiber holds a monitor, which another action could then wait for while it has the turn. */
final class Monitors {
    private static final @Nullable LiveFrames LIVE_FRAMES = liveFrames();

    private Monitors() {}

    /** Looks at the frames above {@code bottom.run}; those below belong to the driver. */
    static boolean heldAbove(Class<?> bottom) {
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
