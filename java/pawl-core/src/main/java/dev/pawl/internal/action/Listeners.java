package dev.pawl.internal.action;

import dev.pawl.RuntimeListener;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A runtime's listeners, kept from disturbing each other or the work that they watch. */
final class Listeners {
    private static final Logger LOG = LoggerFactory.getLogger(Listeners.class);

    private final List<RuntimeListener> listeners;
    private final AtomicLong failures = new AtomicLong();

    Listeners(List<RuntimeListener> listeners) {
        this.listeners = listeners;
    }

    boolean isEmpty() {
        return listeners.isEmpty();
    }

    void tell(Consumer<RuntimeListener> event) {
        for (RuntimeListener listener : listeners) {
            try {
                event.accept(listener);
            } catch (Throwable e) {
                report(listener, e);
            }
        }
    }

    /** Returns what closes the listeners' scopes, or null if nobody listens. */
    @Nullable
    Runnable attemptStarted(RuntimeListener.Attempt attempt) {
        if (isEmpty()) {
            return null;
        }
        Deque<AutoCloseable> scopes = new ArrayDeque<>(listeners.size());
        tell(listener -> {
            AutoCloseable scope = listener.attemptStarted(attempt);
            if (scope != null) {
                scopes.push(scope);
            }
        });
        return () -> scopes.forEach(this::close);
    }

    private void close(AutoCloseable scope) {
        try {
            scope.close();
        } catch (Throwable e) {
            report(scope, e);
        }
    }

    /** At each power of two, so that a listener which always throws does not fill the log. */
    private void report(Object thrower, Throwable failure) {
        long count = failures.incrementAndGet();
        if (Long.bitCount(count) == 1) {
            StackTraceElement[] stack = failure.getStackTrace();
            // Without its message or causes, which can quote the failure of a call.
            LOG.warn(
                    "The listener {} threw {} at {}, which was ignored. Listeners have thrown {} times",
                    thrower.getClass().getName(),
                    failure.getClass().getName(),
                    stack.length == 0 ? "an unknown place" : stack[0],
                    count);
        }
    }
}
