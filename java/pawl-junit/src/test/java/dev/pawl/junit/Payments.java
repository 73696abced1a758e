package dev.pawl.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.Verdict;
import java.util.UUID;

/** Two broken payments, and their corrections. */
final class Payments {
    static final String AMOUNT = "42.00";

    private Payments() {}

    static void chargedOnce(Recovery<String> run) {
        assertThat(run.ledger().count("charge")).as("charges").isEqualTo(1);
    }

    static DurableCallable<String> unprotected(Ledger bank, String id) {
        return DurableCallable.of(id, String.class, () -> bank.record("charge", AMOUNT));
    }

    static DurableCallable<String> keyed(Ledger bank, String id) {
        return DurableCallable.of(id, String.class, () -> bank.recordOnce("charge", key(), AMOUNT));
    }

    static DurableCallable<String> reconciled(Ledger bank, String id) {
        return DurableCallable.of(id, String.class, () -> bank.recordAttempt("charge", key(), attempt(), AMOUNT))
                .withReconciler(() -> bank.settle("charge", key(), attempt()).orElseThrow(Verdict::neverHappened));
    }

    static Action<String, String> action(Action.Body<String, String> body) {
        return Action.of("checkout", String.class, String.class, body);
    }

    static String key() {
        return CallInfo.current().idempotencyKey();
    }

    static int attempt() {
        return CallInfo.current().attempt();
    }

    static final class Unprotected implements ActionFactory<String, String> {
        @Override
        public Action<String, String> create(Ledger bank) {
            return action((ctx, order) -> ctx.durableExecute(unprotected(bank, "pay")));
        }
    }

    static final class Reconciled implements ActionFactory<String, String> {
        @Override
        public Action<String, String> create(Ledger bank) {
            return action((ctx, order) -> ctx.durableExecute(reconciled(bank, "pay")));
        }
    }

    static final class RandomId implements ActionFactory<String, String> {
        @Override
        public Action<String, String> create(Ledger bank) {
            return action((ctx, order) -> ctx.durableExecute(reconciled(bank, "pay-" + UUID.randomUUID())));
        }
    }

    static final class RecordedRandomId implements ActionFactory<String, String> {
        @Override
        public Action<String, String> create(Ledger bank) {
            return action((ctx, order) -> ctx.durableExecute(reconciled(bank, "pay-" + ctx.randomUuid("nonce"))));
        }
    }
}
