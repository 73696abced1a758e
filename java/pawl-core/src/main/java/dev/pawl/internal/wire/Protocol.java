package dev.pawl.internal.wire;

/** The variants of the engine's messages, in the order of {@code protocol.rs}, {@code spec.rs} and {@code record.rs}. */
public final class Protocol {
    private Protocol() {}

    public enum Command {
        SUBMIT,
        JOIN,
        SIGNAL,
        CANCEL_ACTION,
        SYNC,
        AWAIT,
        CANCEL,
        FINISH,
        STOP,
        COMPLETE,
        DRAIN,
        FORGET,
        END_SIGNALS,
        WITHDRAW,
        REJECT_SIGNAL,
        DISMISS
    }

    public enum JoinMode {
        WATCH,
        RESUME_STOPPED,
        RESUME_FAILED,
        REPLAY,
        REPLAY_AND_RETRY
    }

    public enum LongWait {
        NONE,
        FOR_TIME,
        FOR_SIGNAL
    }

    public enum Event {
        START,
        SETTLED,
        AWAIT_CANCELLED,
        MISMATCH,
        STOPPED,
        UNLOAD,
        ENDED,
        INPUT_DIFFERS,
        REPLIED,
        ORPHANED,
        DRAINED,
        WAITING,
        NOTICED,
        COMMITTED
    }

    public enum Notice {
        REPLAYED,
        RECONCILED,
        UNKNOWN
    }

    public enum Reply {
        DONE,
        TOO_LATE,
        NO_SUCH_ACTION,
        ACTION_ENDED,
        ACTION_STOPPED
    }

    public enum Query {
        STATUS,
        UNKNOWN_CALLS,
        STATS,
        DESCRIBE,
        EXPORT_CHANGES,
        IMPORT,
        LIST_ACTIONS,
        REST,
        SET_TIME,
        REWIND
    }

    public enum Kind {
        CALL,
        SLEEP,
        SIGNAL,
        GATHER,
        RACE,
        TIME,
        RANDOM
    }

    public enum Settlement {
        OUTCOME,
        GATHERED,
        WON
    }

    public enum JobEnd {
        VALUE,
        THREW,
        NEVER_HAPPENED,
        CANNOT_TELL,
        ABANDONED
    }

    public enum Retry {
        NEVER,
        AFTER_BACKOFF,
        AFTER
    }

    public enum Outcome {
        VALUE,
        FAILURE
    }

    public enum Cause {
        THROWN,
        TIMEOUT,
        CANCEL,
        CRASH,
        NO_SIGNAL
    }

    public enum Reach {
        NOT_STARTED,
        KNOWN,
        UNKNOWN
    }
}
