package dev.pawl.crash;

import dev.pawl.Action;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A journal and a ledger that one child JVM after another works on. */
abstract class CrashFixture {
    @TempDir
    Path workspace;

    Ledger ledger;

    @BeforeEach
    void openLedger() {
        ledger = new Ledger(workspace);
    }

    /** Runs the action in a new JVM, and kills that when its code calls {@link Child#crash}. */
    void runUntilKilled(Action.Body<String, String> body) throws Exception {
        runUntilKilled(body, (runtime, action) -> {});
    }

    void runUntilKilled(Action.Body<String, String> body, Child.Operator meanwhile) throws Exception {
        runUntilKilled(Child.submitting(body, meanwhile));
    }

    void runUntilKilled(Program program) throws Exception {
        try (ChildJvm child = new ChildJvm(workspace, program)) {
            child.untilItAsksToBeKilled();
            child.kill();
        }
    }

    /** Runs the action to its end in a new JVM, and returns its result. */
    String finish(Action.Body<String, String> body) throws Exception {
        return finish(body, (runtime, action) -> {});
    }

    String finish(Action.Body<String, String> body, Child.Operator meanwhile) throws Exception {
        return resultOf(Child.submitting(body, meanwhile));
    }

    String resultOf(Program program, String... flags) throws Exception {
        try (ChildJvm child = new ChildJvm(workspace, program, flags)) {
            return child.result();
        }
    }
}
