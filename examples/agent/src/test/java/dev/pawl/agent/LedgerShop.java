package dev.pawl.agent;

import dev.pawl.CallInfo;
import dev.pawl.junit.Ledger;
import java.io.IOException;
import java.util.Optional;

/** A shop that keeps its books in the harness's ledger. Looking up "broken" fails, and "silent" is never confirmed. */
record LedgerShop(Ledger ledger) implements Shop {
    @Override
    public String lookUp(String customer, String order) throws IOException {
        if (order.equals("broken")) {
            throw new IOException("The shop is down");
        }
        return customer + " has " + order;
    }

    @Override
    public String refund(String customer, String order, CallInfo call) throws InterruptedException {
        String receipt = ledger.recordAttempt("refund", call.idempotencyKey(), call.attempt(), "refunded " + order);
        return order.equals("silent") ? ledger.hang() : receipt;
    }

    @Override
    public Optional<String> settle(CallInfo call) throws IOException {
        if (ledger.values("refund").contains("refunded silent")) {
            throw new IOException("The shop is down");
        }
        return ledger.settle("refund", call.idempotencyKey(), call.attempt());
    }
}
