package dev.pawl.cluster.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.cluster.job.Call;
import dev.pawl.cluster.job.Receipt;
import org.junit.jupiter.api.Test;

/** A ledger that hid a fault would make every other test here pass. */
class LedgerTest {
    private final Ledger ledger = new Ledger();

    @Test
    void repeatIsAppliedAndCountedUnderTheSameKeyOrAnother() {
        ledger.apply(charge("a", 1));
        ledger.apply(charge("a", 2));
        ledger.apply(charge("b", 1));

        assertThat(ledger.duplicates()).isEqualTo(2);
    }

    @Test
    void neverHappenedRefusesThatAttemptAndEarlierOnesOnly() {
        assertThat(ledger.settle(charge("a", 2))).isEmpty();

        assertThat(ledger.apply(charge("a", 1))).isEmpty();
        assertThat(ledger.apply(charge("a", 2))).isEmpty();
        assertThat(ledger.apply(charge("a", 3))).hasValue(1);
        assertThat(ledger.settle(charge("a", 3))).hasValue(1);
    }

    @Test
    void orderIsLostIfItIsSkippedOrLacksItsReceipt() {
        for (Call.Step step : Call.Step.values()) {
            ledger.apply(new Call(1, step, step.name(), 1, 0));
        }
        assertThat(ledger.lost()).isEqualTo(2);

        ledger.receive(new Receipt(1, "ann", 1, "[1, 2, 3]"), 0);
        assertThat(ledger.lost()).isEqualTo(1);
    }

    @Test
    void changedReceiptAndSkippedPlaceAreInconsistent() {
        ledger.receive(new Receipt(0, "ann", 1, "[1]"), 0);
        ledger.receive(new Receipt(0, "ann", 1, "[1]"), 0);
        assertThat(ledger.inconsistencies()).isEmpty();

        ledger.receive(new Receipt(0, "ann", 1, "[2]"), 0);
        ledger.receive(new Receipt(1, "ann", 3, "[3]"), 0);
        assertThat(ledger.inconsistencies()).hasSize(2);
    }

    private static Call charge(String key, int attempt) {
        return new Call(0, Call.Step.CHARGE, key, attempt, 0);
    }
}
