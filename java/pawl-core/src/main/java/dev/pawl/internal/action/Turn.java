package dev.pawl.internal.action;

/** One stretch of an action's code between two awaits. */
final class Turn {
    final Execution execution;
    final Thread thread = Thread.currentThread();

    Turn(Execution execution) {
        this.execution = execution;
    }
}
