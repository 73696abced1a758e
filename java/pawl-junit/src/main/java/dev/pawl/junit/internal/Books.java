package dev.pawl.junit.internal;

import dev.pawl.junit.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One life's view of the ledger. Each entry is handed to the outside before the service sees it succeed. */
final class Books implements Ledger {
    private final List<Entry> entries;
    private final Consumer<Entry> outside;
    private @Nullable Runnable refusal;

    Books(List<Entry> earlier, Consumer<Entry> outside) {
        this.entries = new ArrayList<>(earlier);
        this.outside = outside;
    }

    static Books readOnly(List<Entry> entries) {
        return new Books(entries, entry -> {
            throw new IllegalStateException("The case is over, so its ledger can only be read");
        });
    }

    /** From now on a write runs {@code refusal}, which must not return. Returns the final size. */
    synchronized int fence(Runnable refusal) {
        this.refusal = refusal;
        return entries.size();
    }

    synchronized int size() {
        return entries.size();
    }

    @Override
    public synchronized String record(String effect, String value) {
        append(new Entry(effect, null, 0, Objects.requireNonNull(value, "value")));
        return value;
    }

    @Override
    public synchronized String recordOnce(String effect, String key, String value) {
        return firstValue(effect, key).orElseGet(() -> {
            append(new Entry(effect, key, 0, Objects.requireNonNull(value, "value")));
            return value;
        });
    }

    @Override
    public synchronized String recordAttempt(String effect, String key, int attempt, String value) {
        if (under(effect, key).anyMatch(entry -> entry.value == null && entry.attempt >= attempt)) {
            throw new IllegalStateException("Attempt " + attempt + " of " + effect + " under the key " + key
                    + " is refused, because a reconciler was told that it never happened");
        }
        append(new Entry(effect, key, attempt, Objects.requireNonNull(value, "value")));
        return value;
    }

    @Override
    public synchronized Optional<String> settle(String effect, String key, int attempt) {
        Optional<String> value = firstValue(effect, key);
        if (value.isEmpty()) {
            append(new Entry(effect, key, attempt, null));
        }
        return value;
    }

    @Override
    public synchronized List<String> values(String effect) {
        return valuesOf(entries.stream().filter(entry -> entry.effect.equals(effect)))
                .collect(Collectors.toUnmodifiableList());
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals")
    public <T> T hang() throws InterruptedException {
        throw Saboteur.hangCurrentJob();
    }

    private Optional<String> firstValue(String effect, String key) {
        return valuesOf(under(effect, key)).findFirst();
    }

    private Stream<Entry> under(String effect, String key) {
        Objects.requireNonNull(key, "key");
        return entries.stream().filter(entry -> entry.effect.equals(effect) && key.equals(entry.key));
    }

    private static Stream<String> valuesOf(Stream<Entry> entries) {
        return entries.flatMap(entry -> Stream.ofNullable(entry.value));
    }

    private void append(Entry entry) {
        if (refusal != null) {
            refusal.run();
        }
        outside.accept(entry);
        entries.add(entry);
    }
}
