package dev.pawl.contract;

import java.util.Objects;

/** An immutable value, decoded through its constructor's parameter names. */
final class Quote {
    public final String seller;
    public final long cents;

    public Quote(String seller, long cents) {
        this.seller = seller;
        this.cents = cents;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Quote && ((Quote) other).seller.equals(seller) && ((Quote) other).cents == cents;
    }

    @Override
    public int hashCode() {
        return Objects.hash(seller, cents);
    }

    @Override
    public String toString() {
        return seller + " asks " + cents;
    }
}
