package dev.pawl.contract;

import static dev.pawl.contract.Waiting.forever;
import static dev.pawl.contract.Waiting.until;

import dev.pawl.DurableCallable;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The outside world: it remembers what calls did, whatever becomes of the runtime. */
final class Effects {
    private final ConcurrentLinkedQueue<String> log = new ConcurrentLinkedQueue<>();

    /** Notes an effect and returns its name. */
    String add(String name) {
        log.add(name);
        return name;
    }

    List<String> all() {
        return List.copyOf(log);
    }

    long count(String name) {
        return log.stream().filter(name::equals).count();
    }

    void await(String name) throws Exception {
        await(name, 1);
    }

    void await(String name, int times) throws Exception {
        until(name + " has happened " + times + " times", () -> count(name) >= times);
    }

    /** Returns a call whose effect and value are its id. */
    DurableCallable<String> call(String id) {
        return DurableCallable.of(id, String.class, () -> add(id));
    }

    /** Returns a call that has its effect and then throws. */
    DurableCallable<String> failing(String id, Exception failure) {
        return DurableCallable.of(id, String.class, () -> {
            add(id);
            throw failure;
        });
    }

    /** Returns a call that has its effect and returns once the gate opens. */
    DurableCallable<String> gated(String id, Gate gate) {
        return DurableCallable.of(id, String.class, () -> {
            add(id);
            gate.pass();
            return id;
        });
    }

    /** Returns a call that has its effect and then hangs, until it notes "ID interrupted". */
    DurableCallable<String> stuck(String id) {
        return DurableCallable.of(id, String.class, () -> {
            add(id);
            try {
                return forever();
            } catch (InterruptedException e) {
                add(id + " interrupted");
                throw e;
            }
        });
    }

    /** Returns a call that returns its id once {@code effect} has happened. */
    DurableCallable<String> after(String effect, String id) {
        return DurableCallable.of(id, String.class, () -> {
            await(effect);
            return id;
        });
    }
}
