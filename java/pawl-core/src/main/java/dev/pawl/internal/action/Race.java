package dev.pawl.internal.action;

import dev.pawl.DurableFuture;
import dev.pawl.DurableRace;
import dev.pawl.Outcome;
import dev.pawl.internal.wire.Protocol.Kind;
import dev.pawl.internal.wire.Protocol.Settlement;
import dev.pawl.internal.wire.WireReader;
import dev.pawl.internal.wire.WireWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The handle of a race. */
final class Race<T extends @Nullable Object> extends Handle<T> implements DurableRace<T> {
    private final List<Handle<? extends T>> entrants;
    private @Nullable Handle<? extends T> winner;
    private @Nullable Recorded aborted;

    Race(Execution execution, String id, List<Handle<? extends T>> entrants) {
        super(execution, id, entrants);
        this.entrants = entrants;
    }

    @Override
    public DurableFuture<? extends T> winner() throws Exception {
        Outcome<T> outcome = execution.context.settle(this);
        if (winner == null) {
            throw Objects.requireNonNull(outcome.getError());
        }
        return winner;
    }

    @Override
    String noun() {
        return "race";
    }

    @Override
    List<Handle<? extends T>> children() {
        return entrants;
    }

    /** Of the entrants that have settled already, the engine takes the first in this list, so they go by age. */
    @Override
    void writeKind(WireWriter out) {
        out.variant(Kind.RACE).u64(entrants.size());
        entrants.stream()
                .sorted(Comparator.comparingLong(entrant -> entrant.isSettled() ? entrant.settledAs() : Long.MAX_VALUE))
                .forEachOrdered(entrant -> out.u64(entrant.node).text(entrant.label()));
    }

    @Override
    void readSettlement(WireReader in) {
        if (in.variant(Settlement.values()) == Settlement.WON) {
            long won = in.u64();
            winner = entrants.stream()
                    .filter(entrant -> entrant.node == won)
                    .findFirst()
                    .orElseThrow();
        } else {
            aborted = Recorded.read(in);
            in.flag(); // A race has no idempotency key.
        }
    }

    @Override
    @SuppressWarnings("unchecked") // An outcome cannot be changed, so one of a subtype is one of T.
    Outcome<T> decode() {
        return winner != null
                ? (Outcome<T>) winner.outcome()
                : Outcome.failure(Objects.requireNonNull(aborted).failure(this, null, execution.driver.loader));
    }
}
