package dev.pawl.internal.action;

import dev.pawl.internal.wire.Name;

/** One stretch of an action's code between two awaits. */
final class Turn {
    final Name action;
    final Thread thread = Thread.currentThread();

    Turn(Name action) {
        this.action = action;
    }
}
