package dev.pawl.junit;

import java.util.List;
import java.util.Optional;

/**
 * The outside world of one case: what fake services have done. It starts empty and outlives every crash, and a thread
 * that was running at a crash cannot write to it afterwards. Each method is atomic. Only Pawl implements this
 * interface.
 */
public interface Ledger {
    /** Records an effect each time, like a service that cannot recognise a repeat. Returns {@code value}. */
    String record(String effect, String value);

    /** Records an effect unless {@code key} has one, like a service that deduplicates. Returns the first value. */
    String recordOnce(String effect, String key, String value);

    /**
     * Records an effect each time, like a service that does not deduplicate but can be {@linkplain #settle asked}.
     * Returns {@code value}.
     *
     * @throws IllegalStateException if {@link #settle} has said that this attempt never happened
     */
    String recordAttempt(String effect, String key, int attempt, String value);

    /**
     * Answers a reconciler with the first value recorded under {@code key}. If there is none, {@link #recordAttempt}
     * refuses this attempt and earlier ones from now on, which makes "never happened" safe to say.
     */
    Optional<String> settle(String effect, String key, int attempt);

    /** Returns how often an effect has happened. */
    default int count(String effect) {
        return values(effect).size();
    }

    /** Returns the values of an effect, oldest first. */
    List<String> values(String effect);

    /**
     * Blocks the current call or reconciler like a service that never answers. Other calls go on and time is skipped,
     * so that a timeout, a race or a cancellation can end it.
     *
     * @param <T> whatever the call returns, as this never does
     * @throws InterruptedException when Pawl gives the call up
     * @throws IllegalStateException on a thread that runs no call
     */
    @SuppressWarnings("TypeParameterUnusedInFormals") // No value is ever cast to it.
    <T> T hang() throws InterruptedException;
}
