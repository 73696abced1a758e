package dev.pawl.internal.action;

import dev.pawl.CallInfo;
import dev.pawl.internal.wire.Name;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * The crash harness's hold on an engine. No property, option or public method installs one, and without one each hook
 * costs a null check.
 */
public interface Simulation {
    /** Returns how far the engine's clock is ahead of the wall clock at open. */
    long clockOffsetMillis();

    /** Runs on a worker in place of a call or a reconciler. An asynchronous call is made to block. */
    <T extends @Nullable Object> T around(
            Name action, String callId, boolean reconcile, CallInfo info, Callable<T> code) throws Exception;

    /**
     * Runs before and after each write, while the engine is held: only {@code abandon} may be called from here.
     *
     * @param notes what the write records, as {@code Vec<Note>} in {@code protocol.rs}
     */
    void probe(byte[] notes, boolean written);
}
