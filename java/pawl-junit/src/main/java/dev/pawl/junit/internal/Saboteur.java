package dev.pawl.junit.internal;

import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import dev.pawl.RetryPolicy;
import dev.pawl.internal.action.Simulation;
import dev.pawl.internal.engine.Engine;
import dev.pawl.internal.wire.Name;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sits inside one life's runtime: names each point that it passes, and strikes at the one that the case names. */
final class Saboteur implements Simulation {
    private static final ThreadLocal<Supplier<InterruptedException>> HANG = new ThreadLocal<>();

    /** A resumed action can reach a point before {@code open} has returned. */
    final CompletableFuture<Engine> engine = new CompletableFuture<>();

    private final Progress progress;
    private final Script script;
    private final Books books;
    private final Gates gates;
    private final Death death;
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private final Map<String, Integer> occurrences = new HashMap<>();
    private boolean crashed;
    private boolean retired;

    Saboteur(Script script, Progress progress, Books books, Gates gates, Death death) {
        this.progress = progress;
        this.script = script;
        this.books = books;
        this.gates = gates;
        this.death = death;
    }

    static InterruptedException hangCurrentJob() {
        Supplier<InterruptedException> hang = HANG.get();
        if (hang == null) {
            throw new IllegalStateException("hang() is valid only on the thread that runs a call or its reconciler");
        }
        return hang.get();
    }

    synchronized boolean hasCrashed() {
        return crashed;
    }

    /** What closing the runtime does is no part of the case. */
    synchronized void retire() {
        retired = true;
    }

    synchronized void update(Consumer<Progress> change) {
        if (!retired) {
            change.accept(progress);
        }
    }

    /** Passes a point, and crashes if it is the one. */
    synchronized void pass(String point) {
        if (isDue(point)) {
            crashed = true;
            retired = true;
            noteFault(books.fence(death::stopThread));
            death.strike(engine.join());
            gates.close();
        }
    }

    synchronized String point(String where, String id, int attempt) {
        return Points.name(where, retired ? Points.label(id) : progress.label(id), attempt);
    }

    @Override
    public long nowMillis() {
        return progress.now;
    }

    @Override
    public boolean inMemory() {
        return !script.forked;
    }

    @Override
    public boolean resumesAtOpen() {
        return true;
    }

    @Override
    public synchronized void awaited(Name action, String id) {
        if (!retired) {
            positions.putIfAbsent(id, positions.size());
            // Generated labels are numbered here, where the order is the code's.
            String unused = progress.label(id);
        }
    }

    @Override
    public void mismatched(Name action, String id) {
        // The misuse that follows names the id.
    }

    @Override
    public synchronized void probe(byte[] encoded, boolean written) {
        List<Note> notes = Note.readAll(encoded);
        if (!retired && notes.stream().anyMatch(Note::isEnd)) {
            progress.idsOfLastRun = new LinkedHashSet<>(positions.keySet());
        }
        Note note = Note.principal(notes);
        String where = (written ? "after-" : "before-") + note.record;
        pass(note.isEnd() ? where : point(where, note.id, note.attempts));
        gates.changed();
    }

    @Override
    public <T extends @Nullable Object> T around(
            Name action, DurableCallable<T> call, boolean reconcile, CallInfo info, Callable<T> code) throws Exception {
        String afterCode = point(reconcile ? Points.IN_RECONCILER : Points.AFTER_EFFECT, call.getId(), info.attempt());
        Gates.Job job = gates.enter(call.getId(), reconcile, afterCode, position(call.getId()));
        try {
            gates.awaitTurnToRun(job);
            T value;
            try {
                value = run(code, job, afterCode);
            } catch (Exception failure) {
                gates.awaitTurnToReply(job);
                throw failure;
            }
            IOException lost = reconcile ? null : lostReply(call, info.attempt());
            gates.awaitTurnToReply(job);
            if (lost != null) {
                throw lost;
            }
            return value;
        } finally {
            gates.leave(job);
        }
    }

    /** A call that hangs has had its effect by then, so it passes its point there. */
    private <T extends @Nullable Object> T run(Callable<T> code, Gates.Job job, String afterCode) throws Exception {
        AtomicBoolean passed = new AtomicBoolean();
        Runnable passOnce = () -> {
            if (!passed.getAndSet(true)) {
                pass(afterCode);
            }
        };
        HANG.set(() -> {
            passOnce.run();
            return gates.hang(job);
        });
        try {
            return code.call();
        } finally {
            HANG.remove();
            passOnce.run();
        }
    }

    private @Nullable IOException lostReply(DurableCallable<?> call, int attempt) {
        IOException lost = new IOException("The reply was lost by the crash test");
        RetryPolicy policy = call.retryPolicy();
        boolean covered = (call.reconciler() != null && call.isOutcomeUnknown(lost))
                || (policy != null && !call.atMostOnce() && attempt < policy.maxAttempts() && policy.retries(lost));
        return (covered || script.loseEveryReply) && losesReply(point(Points.LOST_REPLY, call.getId(), attempt))
                ? lost
                : null;
    }

    private synchronized boolean losesReply(String point) {
        boolean due = isDue(point);
        if (due) {
            noteFault(books.size());
        }
        return due;
    }

    private synchronized int position(String id) {
        return positions.getOrDefault(id, Integer.MAX_VALUE);
    }

    private boolean isDue(String point) {
        if (retired) {
            return false;
        }
        String name = Points.repeated(point, occurrences.merge(point, 1, Integer::sum));
        progress.points.add(name);
        return name.equals(progress.nextFault());
    }

    private void noteFault(int ledgerSize) {
        progress.faultsInLedger.add(ledgerSize);
        progress.points.clear();
        occurrences.clear();
    }
}
