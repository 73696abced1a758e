package dev.pawl.junit.internal;

import dev.pawl.Action;
import dev.pawl.ActionStatus.State;
import dev.pawl.internal.codec.Ids;
import dev.pawl.internal.embedded.EmbeddedRuntime;
import dev.pawl.internal.wire.Name;
import dev.pawl.junit.ReplayCheck.Finding;
import dev.pawl.junit.ReplayCheck.Problem;
import dev.pawl.junit.internal.Inspector.Rest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Replays one request as far as its records reach. */
final class RequestReplay {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    private final EmbeddedRuntime runtime;
    private final Action<?, ?> action;
    private final Name name;
    private final Inspector inspector;
    private final Map<String, String> journal;
    private final Understudy.Watch watch;
    private final List<Finding> findings = new ArrayList<>();

    RequestReplay(EmbeddedRuntime runtime, Understudy understudy, Action<?, ?> action, Name name) {
        this.runtime = runtime;
        this.action = action;
        this.name = name;
        inspector = new Inspector(runtime.engine(), name);
        journal = inspector.journal();
        watch = understudy.watch(name, journal.keySet(), inspector.rewind());
    }

    List<Finding> run() throws InterruptedException {
        try {
            inspector.setTime(Understudy.DAWN);
            report(replay(runtime.resume(action, name.request())));
            // Unloaded first, so that the held jobs' answers reach nobody.
            boolean unused = inspector.rewind();
        } finally {
            watch.over.countDown();
        }
        return findings;
    }

    /** Returns what the action ended or was stopped with, if it was an exception. */
    private @Nullable Throwable replay(CompletableFuture<?> result) throws InterruptedException {
        long began = System.nanoTime();
        while (System.nanoTime() - began < LIMIT.toNanos()) {
            try {
                result.get(1, TimeUnit.MILLISECONDS);
                return null;
            } catch (ExecutionException e) {
                return e.getCause();
            } catch (TimeoutException stillGoing) {
                if (hasGoneAsFarAsItCan()) {
                    return null;
                }
            }
        }
        throw new IllegalStateException("The replay of " + name + " did not end within " + LIMIT);
    }

    private boolean hasGoneAsFarAsItCan() {
        int held = watch.held.get();
        Rest rest = inspector.rest();
        if (rest == null || rest.awaitedJobs != held) {
            return false;
        }
        for (String id : inspector.status().waitingOn()) {
            if (watch.isWorthPassing(id) && pass(id, rest)) {
                return false;
            }
        }
        return true;
    }

    /** Ends the wait for a new signal or sleep, as a new call is answered. */
    private boolean pass(String id, Rest rest) {
        if (inspector.journal().getOrDefault(id, "").startsWith("signal")) {
            return runtime.signal(action, name.request(), id, null);
        }
        if (rest.nextTimer != Rest.NEVER) {
            inspector.setTime(rest.nextTimer);
        }
        return rest.nextTimer != Rest.NEVER;
    }

    private void report(@Nullable Throwable failure) {
        watch.missing().forEach(id -> add(Problem.MISSING, id, "The code awaits it, but the journal has no such id"));
        String mismatched = watch.mismatchedId;
        if (mismatched != null) {
            add(Problem.MISMATCHED, mismatched, failure == null ? "" : String.valueOf(failure.getMessage()));
        } else if (inspector.status().state() == State.STOPPED) {
            add(Problem.STOPPED, "", String.valueOf(failure));
        } else {
            String how = failure == null ? "The code did not come to it" : "The code failed first, with " + failure;
            watch.unvisited().forEach(id -> add(Problem.ORPHANED, id, how + ". The journal has a " + journal.get(id)));
        }
    }

    private void add(Problem problem, String id, String explanation) {
        findings.add(new Difference(problem, name, id, explanation));
    }

    private static final class Difference implements Finding {
        private final Problem problem;
        private final Name name;
        private final String id;
        private final String explanation;

        Difference(Problem problem, Name name, String id, String explanation) {
            this.problem = problem;
            this.name = name;
            this.id = id;
            this.explanation = explanation;
        }

        @Override
        public Problem problem() {
            return problem;
        }

        @Override
        public String action() {
            return name.action();
        }

        @Override
        public String requestId() {
            return name.request();
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public String toString() {
            return problem + (id.isEmpty() ? "" : " " + Ids.quote(id)) + " in " + name + ": " + explanation;
        }
    }
}
