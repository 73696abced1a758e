package dev.pawl.junit.internal;

import dev.pawl.Outcome;
import dev.pawl.internal.codec.Ids;
import dev.pawl.junit.Ledger;
import dev.pawl.junit.Recovery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Everything that running one case showed. */
final class Run<O> implements Recovery<O> {
    final Progress progress;
    final Ending ending;

    private final List<Entry> entries;
    private final String output;
    /** For an action that did not end, a failure that holds the reason. */
    private final Outcome<O> outcome;

    Run(Progress progress, List<Entry> entries, String output, Outcome<O> outcome) {
        this.progress = progress;
        this.ending = Objects.requireNonNull(progress.ending);
        this.entries = entries;
        this.output = output;
        this.outcome = outcome;
    }

    @Override
    public String name() {
        return progress.name.toString();
    }

    @Override
    public @Nullable O result() {
        if (outcome.isFailure()) {
            throw new AssertionError(
                    "The action has no result, as it failed with " + outcome.getError(), outcome.getError());
        }
        return outcome.getValue();
    }

    @Override
    public Outcome<O> outcome() {
        return outcome;
    }

    @Override
    public Ledger ledger() {
        return Books.readOnly(entries);
    }

    @Override
    public List<String> unknownCalls() {
        return List.copyOf(ending.unknownCalls);
    }

    @Override
    public Duration elapsed() {
        return Duration.ofMillis(progress.now - progress.submittedAt);
    }

    @Override
    public String toString() {
        return name();
    }

    boolean hasEnded() {
        return ending.kind != Ending.Kind.UNFINISHED;
    }

    /** Returns the evidence that goes with a failure. */
    String describe() {
        List<String> journal = new ArrayList<>();
        ending.journal.forEach((id, record) -> journal.add(Ids.quote(id) + " " + record));
        List<String> ledger = new ArrayList<>();
        entries.forEach(entry -> ledger.add(entry.toString()));
        for (int fault = progress.faultsInLedger.size() - 1; fault >= 0; fault--) {
            ledger.add(progress.faultsInLedger.get(fault), "-- " + progress.name.faults.get(fault) + " --");
        }
        return section("Journal", journal)
                + section("Ledger", ledger)
                + (output.isBlank() ? "" : section("Output of the forked JVMs", List.of(output.split("\\R", 0))));
    }

    private static String section(String title, List<String> lines) {
        return title + ":\n  " + (lines.isEmpty() ? "(empty)" : String.join("\n  ", lines)) + "\n";
    }
}
