package dev.pawl.demo.shop;

/**
 * What the ledger holds.
 *
 * @param orders how many different orders were charged
 * @param charges how often money was taken
 * @param refused how many payments arrived after they were declared never to have happened
 */
public record Totals(int orders, int charges, int refused) {
    public int duplicates() {
        return charges - orders;
    }
}
