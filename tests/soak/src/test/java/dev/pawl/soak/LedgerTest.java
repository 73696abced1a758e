package dev.pawl.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();
    private final long order = ledger.newOrder();

    @Test
    void repeatIsAppliedAndCountedUnderTheSameKeyOrAnother() {
        String first = ledger.apply(order, "charge", "key", 1);

        assertThat(ledger.apply(order, "charge", "key", 2)).isNotIn(first, Ledger.NOTHING);
        assertThat(ledger.apply(order, "charge", "other key", 1)).isNotIn(first, Ledger.NOTHING);
        assertThat(ledger.duplicates()).isEqualTo(2);
    }

    @Test
    void neverHappenedRefusesThatAttemptAndEarlierOnesOnly() {
        assertThat(ledger.lookUp("key", 2)).isEqualTo(Ledger.NOTHING);

        assertThat(ledger.apply(order, "charge", "key", 1)).isEqualTo(Ledger.NOTHING);
        assertThat(ledger.apply(order, "charge", "key", 2)).isEqualTo(Ledger.NOTHING);
        assertThat(ledger.apply(order, "charge", "key", 3))
                .isNotEqualTo(Ledger.NOTHING)
                .isEqualTo(ledger.lookUp("key", 3));
    }

    @Test
    void acknowledgedOrderIsLostUntilItFinishesWithItsEffects() {
        ledger.acknowledge(order);
        assertThat(ledger.lost()).isEqualTo(1);

        ledger.finish(
                order,
                Fulfilment.CALLS.stream()
                        .map(call -> ledger.apply(order, call, call, 1))
                        .collect(Collectors.toList()));
        assertThat(ledger.lost()).isZero();
    }

    @Test
    void resultWithoutItsEffectsIsLost() {
        ledger.finish(order, List.of("1", "2", "3", "4", "5"));

        assertThat(ledger.lost()).isEqualTo(1);
    }
}
