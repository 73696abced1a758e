package dev.pawl.soak;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.Outcome;
import dev.pawl.RunnerContext;
import dev.pawl.UnknownOutcomeException;
import dev.pawl.Verdict;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The action under test: a charge, three parcels in parallel, a sleep, and a mail that is sent at most once. */
final class Fulfilment {
    static final String AT_MOST_ONCE = "mail";
    static final List<String> CALLS = List.of("charge", "parcel-1", "parcel-2", "parcel-3", AT_MOST_ONCE);

    private final LedgerClient ledger;
    private final boolean reconcile;

    Fulfilment(LedgerClient ledger, boolean reconcile) {
        this.ledger = ledger;
        this.reconcile = reconcile;
    }

    /** Its result is the receipts of {@link #CALLS}. Its input is ballast. */
    Action<String, String> action() {
        return Action.of("fulfil", String.class, String.class, (ctx, ballast) -> run(ctx));
    }

    private String run(RunnerContext ctx) throws Exception {
        String order = ctx.requestId();
        List<String> receipts = new ArrayList<>();
        receipts.add(ctx.durableExecute(reconciled(order, CALLS.get(0))));
        List<DurableFuture<String>> parcels = new ArrayList<>();
        for (String parcel : CALLS.subList(1, 4)) {
            parcels.add(ctx.durableExecuteAsync(reconciled(order, parcel)));
        }
        for (Outcome<String> parcel : ctx.await(ctx.gather(parcels))) {
            receipts.add(parcel.isSuccess() ? parcel.getValue() : "failed");
        }
        ctx.await(ctx.sleep("pause", Duration.ofMillis(2)));
        try {
            receipts.add(ctx.durableExecute(call(order, AT_MOST_ONCE).withAtMostOnce()));
        } catch (UnknownOutcomeException e) {
            receipts.add(Ledger.UNKNOWN);
        }
        return String.join(" ", receipts);
    }

    private DurableCallable<String> call(String order, String id) {
        return DurableCallable.of(id, String.class, () -> {
            CallInfo info = CallInfo.current();
            return ledger.ask(Request.APPLY, order, id, info.idempotencyKey(), info.attempt());
        });
    }

    private DurableCallable<String> reconciled(String order, String id) {
        return reconcile ? call(order, id).withReconciler(this::lookUp) : call(order, id);
    }

    private String lookUp() throws IOException, Verdict {
        CallInfo info = CallInfo.current();
        String receipt = ledger.ask(Request.LOOK_UP, info.idempotencyKey(), info.attempt());
        if (receipt.equals(Ledger.NOTHING)) {
            throw Verdict.neverHappened();
        }
        return receipt;
    }
}
