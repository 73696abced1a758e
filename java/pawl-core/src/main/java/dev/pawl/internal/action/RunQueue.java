package dev.pawl.internal.action;

import dev.pawl.internal.suspend.Ambient;
import dev.pawl.internal.suspend.Fiber;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The actions whose code can go on. They run in a row, so that parked ones need not wake the driver in between. */
final class RunQueue implements Fiber.Line {
    /** Large results are passed on as they come, so that one round cannot pile them up. */
    private static final int LARGE_COMMANDS_BYTES = 1 << 20;

    private final Driver driver;
    private final Queue<Execution> ready = new ArrayDeque<>();
    private final List<Execution> resumed = new ArrayList<>();

    RunQueue(Driver driver) {
        this.driver = driver;
    }

    void add(Execution execution) {
        execution.queued = true;
        ready.add(execution);
    }

    /** Runs each action's code up to its next await, and then asks the engine for what they wait on. */
    void run() {
        while (!ready.isEmpty()) {
            Ambient drivers = Ambient.capture();
            try {
                driver.fibers.resumeInTurn(this);
                resumed.forEach(Execution::sendAwait);
            } finally {
                resumed.clear();
                drivers.install();
            }
            passOnIfLarge();
        }
    }

    /** For an event about this action, which must find it where the earlier events have taken it. */
    Execution caughtUp(Execution execution) {
        if (execution.queued) {
            run();
        }
        return execution;
    }

    void passOnIfLarge() {
        if (commandsAreLarge()) {
            driver.postIfOpen(driver.commands.take());
        }
    }

    void clear() {
        ready.clear();
    }

    @Override
    public @Nullable Fiber upcoming(int turns) {
        for (Execution execution : ready) {
            if (--turns == 0) {
                return execution.fiber;
            }
        }
        return null;
    }

    @Override
    public @Nullable Fiber next() {
        Branches branches = resumed.isEmpty() ? null : resumed.get(resumed.size() - 1).branches;
        Fiber fiber = branches == null ? null : branches.next();
        while (fiber == null && !ready.isEmpty() && (resumed.isEmpty() || !commandsAreLarge())) {
            Execution execution = ready.remove();
            execution.queued = false;
            resumed.add(execution);
            fiber = execution.beforeTurn();
        }
        return fiber;
    }

    private boolean commandsAreLarge() {
        return driver.commands.size() > LARGE_COMMANDS_BYTES;
    }
}
