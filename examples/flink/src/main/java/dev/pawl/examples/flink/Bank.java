package dev.pawl.examples.flink;

import dev.pawl.CallInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/** Stands in for a payment service outside the job. It pays as often as it is asked to, and loses one reply. */
final class Bank {
    static final Bank INSTANCE = new Bank("refund-7");

    private final String unanswered;
    private final CountDownLatch lostReply = new CountDownLatch(1);
    private final List<String> paidRefunds = new ArrayList<>();
    private final Map<String, String> transferByKey = new HashMap<>();
    private final Map<String, Integer> refusedUpToAttempt = new HashMap<>();

    private Bank(String unanswered) {
        this.unanswered = unanswered;
    }

    /** Returns the transfer's name. */
    String pay(CallInfo call, Refund refund) throws InterruptedException {
        String transfer = transfer(call, refund);
        if (refund.id().equals(unanswered) && !hasLostReply()) {
            System.out.println("The reply for " + refund.id() + " is lost.");
            lostReply.countDown();
            Thread.sleep(Long.MAX_VALUE);
        }
        return transfer;
    }

    /** Returns the call's transfer. If there is none, this attempt and earlier ones are refused from now on. */
    synchronized Optional<String> settle(CallInfo call) {
        Optional<String> transfer = Optional.ofNullable(transferByKey.get(call.idempotencyKey()));
        if (transfer.isEmpty()) {
            refusedUpToAttempt.merge(call.idempotencyKey(), call.attempt(), Math::max);
        }
        System.out.println("A reconciler asks the bank, which finds " + transfer.orElse("nothing") + ".");
        return transfer;
    }

    boolean hasLostReply() {
        return lostReply.getCount() == 0;
    }

    /** Returns the id of the refund for each payment. */
    synchronized List<String> paidRefunds() {
        return List.copyOf(paidRefunds);
    }

    private synchronized String transfer(CallInfo call, Refund refund) {
        if (call.attempt() <= refusedUpToAttempt.getOrDefault(call.idempotencyKey(), 0)) {
            throw new IllegalStateException("This attempt was declared not to have happened");
        }
        paidRefunds.add(refund.id());
        String transfer = "transfer-" + paidRefunds.size();
        transferByKey.put(call.idempotencyKey(), transfer);
        System.out.println("The bank pays " + refund.id() + " as " + transfer + ".");
        return transfer;
    }
}
