package dev.pawl.internal.action;

import dev.pawl.MisuseException;
import dev.pawl.RunnerContext;
import org.jspecify.annotations.Nullable;

/** What a driver needs to add methods of its own to the context, under the same rules. */
public interface ActionContext extends RunnerContext {
    /** Throws unless the caller is the action's own code, and the action may go on. */
    void requireTurn();

    /** Stops the action, and returns the exception to throw. */
    MisuseException misuse(String message, @Nullable Throwable cause);
}
