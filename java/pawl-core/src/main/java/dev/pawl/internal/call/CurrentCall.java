package dev.pawl.internal.call;

import dev.pawl.CallInfo;

/** The call that a worker is running. */
public final class CurrentCall {
    private static final ThreadLocal<CallInfo> CURRENT = new ThreadLocal<>();

    private CurrentCall() {}

    public static CallInfo require() {
        CallInfo info = CURRENT.get();
        if (info == null) {
            throw new IllegalStateException(
                    "CallInfo.current() is valid only on the thread that runs a durable call or its reconciler");
        }
        return info;
    }

    public static boolean isActive() {
        return CURRENT.get() != null;
    }

    public static void enter(CallInfo info) {
        CURRENT.set(info);
    }

    public static void leave() {
        CURRENT.remove();
    }
}
