package dev.pawl.agent;

import dev.pawl.CallInfo;
import java.io.IOException;
import java.util.Optional;

/** The service behind the tools. It answers in sentences, which go to the model. */
public interface Shop {
    String lookUp(String customer, String order) throws IOException, InterruptedException;

    /** Pays each time that it is called, even under the same idempotency key. */
    String refund(String customer, String order, CallInfo call) throws IOException, InterruptedException;

    /**
     * Returns the receipt of the call's refund. If there is none, the shop refuses this attempt and earlier ones from
     * now on. Without that, "never happened" would not be safe to say: the attempt could still be on its way.
     */
    Optional<String> settle(CallInfo call) throws IOException, InterruptedException;
}
