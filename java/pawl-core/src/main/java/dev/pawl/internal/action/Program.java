package dev.pawl.internal.action;

/** An action bound to its input, as a driver runs it. */
@FunctionalInterface
public interface Program {
    /** Runs the action and returns its encoded result. */
    byte[] run(ActionContext context) throws Exception;
}
