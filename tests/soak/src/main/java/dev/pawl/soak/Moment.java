package dev.pawl.soak;

/** What a kill waits for, before a random delay. */
enum Moment {
    /** An effect has been applied, and its reply will never be sent. */
    REPLY_WITHHELD(5),
    /** The worker is about to open the journal. */
    OPENING(60),
    /** The journal is open, and the worker is resuming what was cut off. */
    RECOVERING(100),
    /** Many orders have finished, so those in flight are at every stage. */
    LOADED(100);

    final int longestDelayMillis;

    Moment(int longestDelayMillis) {
        this.longestDelayMillis = longestDelayMillis;
    }
}
