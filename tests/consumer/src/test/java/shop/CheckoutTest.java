package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pawl.junit.CrashTest;
import dev.pawl.junit.Ledger;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class CheckoutTest {
    @TestFactory
    Stream<DynamicTest> paysOnce() {
        return CrashTest.inProcess(ledger -> Checkout.action(deduplicating(ledger)), "tea")
                .points(point -> point.contains(":pay@"))
                .cases(run -> assertEquals(1, run.ledger().count("pay")));
    }

    /** Settling completes the payment. */
    private static Checkout.Services deduplicating(Ledger ledger) {
        return (operation, key) -> ledger.recordOnce(operation.replace("settle", "pay"), key, "done");
    }
}
