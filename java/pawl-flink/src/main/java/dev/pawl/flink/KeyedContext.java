package dev.pawl.flink;

import dev.pawl.RunnerContext;
import java.util.OptionalLong;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * The context of a {@link KeyedAction}. Only Pawl implements this interface.
 *
 * @param <K> the key
 * @param <O> the main output
 */
public interface KeyedContext<K, O> extends RunnerContext {
    /** Returns the record's key. */
    K key();

    /** Returns the record's timestamp, if it has one. Outputs carry it too. */
    OptionalLong timestamp();

    /** Returns a copy of this key's value, with this action's own changes; null if it is unset or had expired. */
    <T> @Nullable T get(StateSpec<T> state);

    /** Sets this key's value, or with null clears it, when the action ends. */
    <T> void set(StateSpec<T> state, @Nullable T value);

    /** Emits a record when the action ends. */
    void emit(O output);

    /** Emits a record to a side output when the action ends. */
    <X> void emit(OutputTag<X> tag, X output);

    /**
     * Emits a record without waiting for the action to end, as soon as what the action has done so far is durable.
     * Replay does not repeat it, except where Flink has rolled the output back.
     *
     * @param id names this record among the action's early ones
     */
    void emitNow(String id, O output);

    /** Emits a record to a side output without waiting for the action to end. */
    <X> void emitNow(String id, OutputTag<X> tag, X output);
}
