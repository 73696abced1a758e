package dev.pawl;

/** How an action waits at an await. */
public enum Suspension {
    /** It yields a continuation and holds no thread. Needs JDK 21 or later. */
    CONTINUATION,
    /** It parks a thread of its own. */
    PARKING
}
