package dev.pawl;

import dev.pawl.internal.check.Durations;
import dev.pawl.internal.embedded.EmbeddedRuntime;
import dev.pawl.internal.engine.Options;
import dev.pawl.internal.engine.Settings;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * Runs actions in this JVM, with a journal in a local directory or in PostgreSQL. It is safe for use by many threads.
 * Only Pawl implements this interface; its default methods keep classes from before them compiling.
 *
 * <p>A runtime's threads do not keep the JVM alive. After a failed write every method, and every unfinished future,
 * fails with that {@link JournalException}; after closing, with {@link RuntimeClosedException}.
 */
public interface DurableRuntime extends AutoCloseable {
    /**
     * Opens or creates the journal in {@code directory}, and resumes the unfinished requests of {@code actions}.
     *
     * @throws JournalException if the directory is in use, damaged, of a newer format, or not a journal
     */
    static DurableRuntime open(Path directory, Action<?, ?>... actions) {
        return builder(directory).open(actions);
    }

    /** Returns a builder for a runtime with options. */
    static Builder builder(Path directory) {
        return new Builder(directory);
    }

    /**
     * Joins the runtimes that share the journal in a PostgreSQL database, and creates that if need be. The URL has
     * libpq's form, {@code postgresql://user:password@host/database}, or JDBC's.
     *
     * @throws IllegalArgumentException if the URL is not valid
     * @throws JournalException if the database cannot be reached or used
     */
    static DurableRuntime connect(URI database, Action<?, ?>... actions) {
        return builder(database).open(actions);
    }

    /** Returns a builder for a runtime with options, whose journal is in PostgreSQL. */
    static Builder builder(URI database) {
        Builder builder = new Builder(Path.of(""));
        builder.settings.database = Objects.requireNonNull(database, "database");
        return builder;
    }

    /**
     * Runs {@code action}, or joins the request that already has this id. The future fails with {@code
     * IllegalArgumentException} if that request had another input.
     *
     * <p>While {@linkplain Builder#maxPendingSubmissions too many submissions} are unfinished, this waits.
     *
     * @throws IllegalArgumentException if the action was not given to {@code open}, or the id or input is not valid
     * @throws java.util.concurrent.RejectedExecutionException if there is no room {@linkplain Builder#admissionTimeout
     *     in time}
     */
    <I extends @Nullable Object, O extends @Nullable Object> Submission<O> submit(
            Action<I, O> action, String requestId, I input);

    /**
     * Accepts a request, and returns once that is durable. Nothing waits for its result, so it takes no place among the
     * {@linkplain Builder#maxPendingSubmissions pending submissions}, and none in memory while it is in a long wait.
     * Starting it again does nothing, but resumes it if it is stopped.
     *
     * @throws IllegalArgumentException as {@link #submit} does, and if the request id is known with another input
     */
    default <I extends @Nullable Object> void start(Action<I, ?> action, String requestId, I input) {
        throw new UnsupportedOperationException("start");
    }

    /** As {@link #submit(Action, String, Object)}. The options of a request that exists stay as they are. */
    default <I extends @Nullable Object, O extends @Nullable Object> Submission<O> submit(
            Action<I, O> action, String requestId, I input, RequestOptions options) {
        throw new UnsupportedOperationException("submit");
    }

    /** As {@link #start(Action, String, Object)}. The options of a request that exists stay as they are. */
    default <I extends @Nullable Object> void start(
            Action<I, ?> action, String requestId, I input, RequestOptions options) {
        throw new UnsupportedOperationException("start");
    }

    /**
     * Returns a way to start requests and send signals as a part of this connection's transaction. The connection must be
     * to the journal's database.
     *
     * @throws IllegalStateException if the journal is a directory
     */
    default TransactionalRequests within(Connection connection) {
        throw new UnsupportedOperationException("within");
    }

    /** Returns the result of an earlier request. It fails with {@code NoSuchElementException} if there is none. Cancel
     * the future to stop waiting. */
    <O extends @Nullable Object> CompletableFuture<O> result(Action<?, O> action, String requestId);

    /** Returns where a request stands, or nothing if it was never submitted or has expired. */
    Optional<ActionStatus> status(Action<?, ?> action, String requestId);

    /**
     * Returns one page of requests, also of actions that were not given to {@code open}. An action's requests stand
     * together, in the order of their ids' UTF-8. A page that is not full is the last.
     */
    default List<ActionStatus> list(RequestFilter filter) {
        throw new UnsupportedOperationException("list");
    }

    /**
     * Returns what a request has recorded, in the order in which the steps began.
     *
     * @throws java.util.NoSuchElementException if there is no such request
     */
    default List<RecordedStep> history(Action<?, ?> action, String requestId) {
        throw new UnsupportedOperationException("history");
    }

    /**
     * Sends a value to an action's {@linkplain RunnerContext#signal signal}, and returns once that is durable. If
     * the action stopped because it could not read the earlier value, and has never acted on that, this one replaces
     * it and resumes the action.
     *
     * @return false if the signal already had a value, which stays, or had timed out
     * @throws java.util.NoSuchElementException if there is no such request
     * @throws IllegalStateException if the action has finished
     */
    boolean signal(Action<?, ?> action, String requestId, String id, @Nullable Object value);

    /** Sends a signal of a generic type, such as a list whose elements carry type information. */
    <T> boolean signal(Action<?, ?> action, String requestId, String id, @Nullable T value, TypeRef<T> type);

    /**
     * Adds a message to a channel of a request, for {@link RunnerContext#receive}, and returns once that is durable.
     *
     * @return false if the channel has had this message id within the retention time
     * @throws java.util.NoSuchElementException if there is no such request
     * @throws IllegalStateException if the action has finished
     * @throws java.util.concurrent.RejectedExecutionException if the channel is {@linkplain Builder#maxUnreadMessages full}
     */
    default boolean send(
            Action<?, ?> action, String requestId, String channel, String messageId, @Nullable Object value) {
        return send(action, requestId, channel, messageId, value, TypeRef.of(Object.class));
    }

    /** Sends a message of a generic type. */
    default <T> boolean send(
            Action<?, ?> action,
            String requestId,
            String channel,
            String messageId,
            @Nullable T value,
            TypeRef<T> type) {
        throw new UnsupportedOperationException("send");
    }

    /**
     * Returns what a request has published from {@code offset} on, and what it publishes, until it has ended. The stream
     * blocks while there is nothing new, and an interrupt ends that with a {@link PawlException}. It has only durable items.
     */
    default Stream<StreamItem> follow(Action<?, ?> action, String requestId, long offset) {
        throw new UnsupportedOperationException("follow");
    }

    /**
     * As {@link #follow}, without blocking: gives the next items once there are any, or none if the request has ended. It
     * fails with {@code NoSuchElementException} if there is no such request. Cancel the future to stop waiting.
     */
    default CompletableFuture<List<StreamItem>> read(Action<?, ?> action, String requestId, long offset) {
        throw new UnsupportedOperationException("read");
    }

    /**
     * Removes a finished request and its children for good, and returns once that is durable. The journal's files are
     * rewritten without them after the {@linkplain Builder#purgeDelay purge delay}. Until its retention ends, submitting
     * the request id fails with {@code IllegalStateException}.
     *
     * @return false if there is no such request
     * @throws IllegalStateException if it or a child is unfinished, or has a call among the {@link #unknownCalls}
     */
    default boolean purge(Action<?, ?> action, String requestId) {
        throw new UnsupportedOperationException("purge");
    }

    /**
     * Makes the action's current or next await throw {@link ActionCancelledException}, and returns once that is
     * durable. An action is cancelled only once, so that its compensation is not.
     *
     * @return false if the action had finished or was already cancelled
     * @throws java.util.NoSuchElementException if there is no such request
     */
    boolean cancel(Action<?, ?> action, String requestId);

    /**
     * Ends a request for good without running any more of its code, and returns once that is durable. It fails with
     * {@link ActionTerminatedException}, and cannot be resumed. Calls that are running are interrupted, and stay in
     * {@link #unknownCalls}.
     *
     * @return false if the action had finished
     * @throws java.util.NoSuchElementException if there is no such request
     */
    default boolean terminate(Action<?, ?> action, String requestId, String reason) {
        throw new UnsupportedOperationException("terminate");
    }

    /**
     * Runs a failed or stopped action again, and joins any other. Recorded calls replay. If the action failed with the
     * exception of the last call that it awaited, that call gets new attempts, under the same idempotency key.
     */
    <O extends @Nullable Object> CompletableFuture<O> resume(Action<?, O> action, String requestId);

    /** Returns the calls whose effect is in doubt: those being settled, and those that Pawl gave up on. */
    List<UnknownCall> unknownCalls();

    /**
     * Says that an element of {@link #unknownCalls} had its effect and returned {@code value}, and returns once that is
     * durable. An action that was paused on the call, or that it failed, goes on. If the action cannot read the value,
     * it stops, and the call can be resolved again.
     */
    default UnknownCall.Resolution resolve(UnknownCall call, @Nullable Object value) {
        throw new UnsupportedOperationException("resolve");
    }

    /** As {@link #resolve}, for a call that had no effect. The action gets {@code failure}, and no retry follows. */
    default UnknownCall.Resolution resolveAsFailed(UnknownCall call, Exception failure) {
        throw new UnsupportedOperationException("resolveAsFailed");
    }

    /**
     * Takes a call that Pawl gave up on off that list, once its real state has been dealt with. Its recorded outcome
     * does not change.
     *
     * @return false if it is not listed, or is still being settled
     */
    boolean dismiss(UnknownCall call);

    /** Returns the current counts. */
    RuntimeStats stats();

    /** Returns how this runtime's actions wait. */
    Suspension suspension();

    /**
     * Starts no new call, records the values of those that return within {@code grace}, and then closes. Calls that
     * fail or are still running stay unknown. Unfinished actions are unwound with an {@code Error}, and the next open
     * resumes them. If the disk does not answer, this logs an error and returns about 20 seconds after the grace.
     */
    void close(Duration grace);

    /** Closes without grace. If closing has begun, this only waits for it to end. */
    @Override
    void close();

    /** The options of a runtime. */
    final class Builder {
        private final Path directory;
        private final Settings settings = new Settings();

        private Builder(Path directory) {
            this.directory = Objects.requireNonNull(directory, "directory");
        }

        /** Sets how values become bytes. Default: JSON, by Jackson. */
        public Builder codec(Codec codec) {
            settings.codec = Objects.requireNonNull(codec, "codec");
            return this;
        }

        /**
         * Sets for how long a result is encoded again when the codec throws, before it is recorded as an {@link
         * UnrecordableResultException}. Default: 10 seconds.
         */
        public Builder encodingRetryTime(Duration duration) {
            settings.encodingRetryTime = Durations.requireNotNegative("encodingRetryTime", duration);
            return this;
        }

        /**
         * Sets whether {@code open} may create the journal. Turn it off once a service has one: on a volume that is
         * empty or not mounted, a new journal would make every call again. Default: true, and creating is logged.
         */
        public Builder createIfMissing(boolean allowed) {
            settings.createIfMissing = allowed;
            return this;
        }

        /**
         * Sets how long {@code open} waits for another runtime to release the journal, as in a rolling deployment. An
         * interrupt ends the wait. Default: zero.
         */
        public Builder lockTimeout(Duration timeout) {
            settings.lockTimeout = Durations.requireNotNegative("lockTimeout", timeout);
            return this;
        }

        /**
         * Sets where the database's password comes from. It is asked each time that a connection is made, so it can give
         * a token that expires. Default: the URL.
         */
        public Builder password(Supplier<String> password) {
            settings.password = Objects.requireNonNull(password, "password");
            return this;
        }

        /** Sets how many calls may hold a worker thread at once. Default: 256. */
        public Builder maxWorkers(int count) {
            settings.maxWorkers = Settings.inRange("maxWorkers", count, 1, 100_000);
            settings.virtualWorkers = false;
            return this;
        }

        /**
         * As {@link #maxWorkers}, but each call gets a new virtual thread, so that thousands can block in little memory.
         * Before JDK 21 the workers are ordinary threads. Of the two options, the one that is set last counts.
         *
         * <p>Before JDK 24, a virtual thread that blocks inside {@code synchronized} holds one of the few threads that
         * carry them all, so use this there only with clients that are fit for virtual threads.
         */
        public Builder virtualWorkers(int count) {
            settings.maxWorkers = Settings.inRange("virtualWorkers", count, 1, 100_000);
            settings.virtualWorkers = true;
            return this;
        }

        /** Sets how long an idle worker thread is kept. Default: 30 seconds. */
        public Builder workerKeepAlive(Duration duration) {
            settings.workerKeepAlive = Durations.requirePositive("workerKeepAlive", duration);
            return this;
        }

        /**
         * Sets how many actions are in memory at once. Others queue in the journal, and those in a long wait are
         * unloaded to make room. Default: 10,000 with continuations and 1,000 with parking.
         */
        public Builder maxLoadedActions(int count) {
            settings.maxLoadedActions = Settings.inRange("maxLoadedActions", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /** Sets how many futures may be unfinished before {@code submit} waits. Default: one per 4 KiB of heap. */
        public Builder maxPendingSubmissions(int count) {
            settings.maxPendingSubmissions = Settings.inRange("maxPendingSubmissions", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /** Sets how long {@code submit} waits for room before it refuses. Default: as long as it takes. */
        public Builder admissionTimeout(Duration timeout) {
            settings.admissionTimeout = Durations.requireNotNegative("admissionTimeout", timeout);
            return this;
        }

        /** Sets how long a finished action is kept, and so how long its request id is recognised. Default: 7 days. */
        public Builder retention(Duration duration) {
            settings.retention = Durations.requirePositive("retention", duration);
            return this;
        }

        /** Sets the largest encoded input, result or signal, up to 1 GiB. Default: 64 MiB. */
        public Builder maxValueBytes(int bytes) {
            settings.maxValueBytes = Settings.inRange("maxValueBytes", bytes, 1, 1 << 30);
            return this;
        }

        /** Sets the longest id, request id or action name in UTF-8, up to 1 MiB. Default: 4 KiB. */
        public Builder maxIdBytes(int bytes) {
            settings.maxIdBytes = Settings.inRange("maxIdBytes", bytes, 1, 1 << 20);
            return this;
        }

        /** Sets how many ids one action may use. Default: 1,000,000. */
        public Builder maxCallsPerAction(int count) {
            settings.maxCallsPerAction = Settings.inRange("maxCallsPerAction", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /** Sets how often a call without a retry policy may start when crashes keep cutting it off. Default: 10. */
        public Builder maxAttemptsAfterCrashes(int count) {
            settings.maxAttemptsAfterCrashes = Settings.inRange("maxAttemptsAfterCrashes", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /**
         * Sets how often, and with which back-off, a reconciler that cannot tell is asked. The policy's predicate and
         * supplied delay are not used. Default: {@code RetryPolicy.attempts(20)}, about five minutes.
         */
        public Builder reconcilerPolicy(RetryPolicy policy) {
            settings.reconcilerPolicy = Objects.requireNonNull(policy, "policy");
            return this;
        }

        /** Sets the cap on RocksDB's write buffers and cache together, from 8 MiB. Default: 64 MiB. */
        public Builder journalMemoryBytes(long bytes) {
            settings.journalMemoryBytes = Settings.inRange("journalMemoryBytes", bytes, 8L << 20, 1L << 40);
            return this;
        }

        /** Sets the preferred way to wait. Default: continuations where the JDK allows them, and otherwise parking. */
        public Builder suspension(Suspension preferred) {
            settings.suspension = Objects.requireNonNull(preferred, "preferred");
            return this;
        }

        /** Sets how long an action may run between awaits before it is logged with its stack. Default: 5 seconds. */
        public Builder watchdogThreshold(Duration duration) {
            settings.watchdogThreshold = Durations.requirePositive("watchdogThreshold", duration);
            return this;
        }

        /** Declares a limit for {@link DurableCallable#withLimit}: how many such calls run at once, across all actions. */
        public Builder limit(String name, int concurrency) {
            settings.addLimit(Options.limit(name, concurrency, null));
            return this;
        }

        /** Declares a limit that also lets at most {@code calls} start within any {@code period}. */
        public Builder limit(String name, int concurrency, int calls, Duration period) {
            settings.addLimit(Options.limit(name, concurrency, Options.rate(calls, period)));
            return this;
        }

        /** Adds a schedule. {@code open} throws {@code IllegalArgumentException} if its cron line is not valid. */
        public Builder schedule(Schedule<?> schedule) {
            settings.addSchedule(schedule);
            return this;
        }

        /** Sets how many messages a channel holds that its request has not received. Default: 100,000. */
        public Builder maxUnreadMessages(int count) {
            settings.maxUnreadMessages = Settings.inRange("maxUnreadMessages", count, 1, Integer.MAX_VALUE);
            return this;
        }

        /**
         * Encrypts every value that is written from now on. Names and ids stay in clear. A key should be 32 random bytes.
         * {@code open} throws {@link JournalException} unless it has each key that the journal was written with, until
         * {@code pawl reencrypt} has retired the older ones.
         */
        public Builder encryption(SecretKey current, SecretKey... older) {
            List<SecretKey> keys = new ArrayList<>(List.of(older));
            keys.add(0, current);
            settings.keys = Options.keys(keys);
            return this;
        }

        /** Sets how long purges collect before the journal's files are rewritten without them. Default: 1 minute. */
        public Builder purgeDelay(Duration duration) {
            settings.purgeDelay = Durations.requireNotNegative("purgeDelay", duration);
            return this;
        }

        /** Adds a listener. Several are told in the order in which they were added. */
        public Builder listener(RuntimeListener listener) {
            settings.addListener(listener);
            return this;
        }

        /** See {@link DurableRuntime#open}. */
        public DurableRuntime open(Action<?, ?>... actions) {
            return EmbeddedRuntime.open(directory, settings.copy(), List.of(actions));
        }
    }
}
