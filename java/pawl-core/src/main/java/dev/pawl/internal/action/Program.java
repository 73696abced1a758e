package dev.pawl.internal.action;

import dev.pawl.RunnerContext;

/** An action bound to its input, as a driver runs it. */
@FunctionalInterface
public interface Program {
    /** Runs the action and returns its encoded result. */
    byte[] run(RunnerContext context) throws Exception;
}
