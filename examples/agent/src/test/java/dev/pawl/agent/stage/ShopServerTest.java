package dev.pawl.agent.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.CallInfo;
import dev.pawl.agent.HttpShop;
import dev.pawl.agent.Shop;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ShopServerTest {
    private final Audit audit = new Audit(1);
    private Loopback server;
    private Shop shop;

    private record Attempt(String idempotencyKey, int attempt) implements CallInfo {}

    @BeforeEach
    void startAShopThatLosesNoReply() throws IOException {
        KillMoment kill = new KillMoment(1);
        kill.due().complete(null);
        server = new Loopback(new ShopServer(kill, audit));
        shop = new HttpShop(server.address());
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void sameKeyIsPaidTwice() throws Exception {
        String receipt = shop.refund("ann", "A-1", new Attempt("key", 1));
        shop.refund("ann", "A-1", new Attempt("key", 1));

        assertThat(audit.summary(0)).endsWith("refunds=2 duplicated=1");
        assertThat(shop.settle(new Attempt("key", 1))).contains(receipt);
    }

    @Test
    void attemptThatWasDeniedIsRefusedAndTheNextIsPaid() throws Exception {
        assertThat(shop.settle(new Attempt("key", 1))).isEmpty();

        assertThatThrownBy(() -> shop.refund("ann", "A-1", new Attempt("key", 1)))
                .hasMessageContaining("409");
        assertThat(shop.refund("ann", "A-1", new Attempt("key", 2))).contains("R-1");
    }

    @Test
    void anotherCustomersOrderIsNotRefunded() throws Exception {
        assertThat(shop.refund("bob", "A-1", new Attempt("key", 1))).startsWith("Error");
        assertThat(audit.summary(0)).contains("refunds=0");
    }
}
