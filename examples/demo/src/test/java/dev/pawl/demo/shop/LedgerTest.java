package dev.pawl.demo.shop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class LedgerTest {
    private final Ledger ledger = new Ledger();

    @Test
    void paymentThatArrivesTwiceIsChargedTwice() {
        ledger.charge(attempt(1));
        ledger.charge(attempt(1));

        assertThat(ledger.totals()).isEqualTo(new Totals(1, 2, 0));
        assertThat(ledger.totals().duplicates()).isEqualTo(1);
    }

    @Test
    void settlingFindsTheChargeOfAnyAttempt() {
        Charge charge = ledger.charge(attempt(1)).orElseThrow();

        assertThat(ledger.settle(attempt(2))).contains(charge);
    }

    @Test
    void attemptsThatNeverHappenedAreRefusedButTheNextIsCharged() {
        assertThat(ledger.settle(attempt(2))).isEmpty();
        assertThat(ledger.settle(attempt(1))).isEmpty();

        assertThat(ledger.charge(attempt(1))).isEmpty();
        assertThat(ledger.charge(attempt(2))).isEmpty();
        assertThat(ledger.charge(attempt(3))).isPresent();
        assertThat(ledger.totals()).isEqualTo(new Totals(1, 1, 2));
    }

    private static Payment attempt(int number) {
        return new Payment("order", 100, "key", number);
    }
}
