package dev.pawl.flink.kit;

import dev.pawl.DurableCallable;
import dev.pawl.Verdict;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** The service that calls reach. It counts every effect, and deduplicates nothing. */
public final class Provider extends Shared {
    private final List<String> effects = new CopyOnWriteArrayList<>();
    private final List<String> lookups = new CopyOnWriteArrayList<>();
    private final Set<String> held = new HashSet<>();

    /** Returns a call that has the effect {@code name}, returns that name, and has a reconciler. */
    public DurableCallable<String> call(String name) {
        return unreconciled(name).withReconciler(() -> lookUp(name));
    }

    public DurableCallable<String> unreconciled(String name) {
        return DurableCallable.of(name, String.class, () -> perform(name));
    }

    public String perform(String name) throws InterruptedException {
        effects.add(name);
        awaitRelease(name);
        return name;
    }

    /** From now on these calls have their effect, but neither they nor their reconcilers answer. */
    public synchronized void hold(String... names) {
        held.addAll(List.of(names));
    }

    public synchronized void release(String name) {
        held.remove(name);
        notifyAll();
    }

    public synchronized void releaseAll() {
        held.clear();
        notifyAll();
    }

    public List<String> effects() {
        return List.copyOf(effects);
    }

    /** Returns what reconcilers have asked for. */
    public List<String> lookups() {
        return List.copyOf(lookups);
    }

    private String lookUp(String name) throws Exception {
        lookups.add(name);
        awaitRelease(name);
        if (!effects.contains(name)) {
            throw Verdict.neverHappened();
        }
        return name;
    }

    private synchronized void awaitRelease(String name) throws InterruptedException {
        while (held.contains(name)) {
            wait();
        }
    }
}
