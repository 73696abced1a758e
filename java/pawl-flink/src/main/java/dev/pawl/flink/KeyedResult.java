package dev.pawl.flink;

import dev.pawl.TypeRef;
import dev.pawl.flink.internal.keyed.Standalone;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * What a keyed action did when it ran {@linkplain KeyedAction#asAction outside Flink}.
 *
 * @param <O> the main output
 */
public final class KeyedResult<O> {
    private final List<O> outputs;
    // As JSON, because their types are known only when they are asked for.
    private final Map<String, List<String>> sideOutputs;
    private final Map<String, String> state;

    KeyedResult(List<O> outputs, Map<String, List<String>> sideOutputs, Map<String, String> state) {
        this.outputs = outputs;
        this.sideOutputs = sideOutputs;
        this.state = state;
    }

    /** Returns the main output, in the order in which Flink would emit it. */
    public List<O> outputs() {
        return List.copyOf(outputs);
    }

    /** Returns a side output. */
    public <X> List<X> outputs(OutputTag<X> tag) {
        return outputs(tag, TypeRef.of(tag.getTypeInfo().getTypeClass()));
    }

    /** Returns a side output of a generic type. */
    public <X> List<X> outputs(OutputTag<X> tag, TypeRef<X> type) {
        return sideOutputs.getOrDefault(tag.getId(), List.of()).stream()
                .map(json -> Standalone.fromJson(json, type))
                .collect(Collectors.toUnmodifiableList());
    }

    /** Returns the key's value after the action, or null if it is unset. */
    public <T> @Nullable T get(StateSpec<T> spec) {
        String json = state.get(spec.name());
        return json == null ? null : Standalone.fromJson(json, spec.type());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof KeyedResult)) {
            return false;
        }
        KeyedResult<?> that = (KeyedResult<?>) other;
        return outputs.equals(that.outputs) && sideOutputs.equals(that.sideOutputs) && state.equals(that.state);
    }

    @Override
    public int hashCode() {
        return Objects.hash(outputs, sideOutputs, state);
    }

    @Override
    public String toString() {
        return "outputs=" + outputs + " sideOutputs=" + sideOutputs + " state=" + state;
    }
}
