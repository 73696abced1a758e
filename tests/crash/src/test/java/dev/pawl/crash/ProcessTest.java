package dev.pawl.crash;

import static dev.pawl.crash.Child.crash;
import static dev.pawl.crash.Child.effect;
import static dev.pawl.crash.Child.effectCall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.JournalException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a JVM of its own can show. */
class ProcessTest extends CrashFixture {
    @Test
    void childRunsOnTheJdkThatTheBuildAskedForAndWaitsInItsWay() throws Exception {
        int jdk = Integer.parseInt(System.getProperty("pawl.test.jdk"));

        String version = finish(
                (ctx, input) -> Integer.toString(Runtime.version().feature()),
                (runtime, action) -> effect(runtime.suspension().name()));

        assertThat(version).isEqualTo(Integer.toString(jdk));
        assertThat(ledger.all()).containsExactly(jdk >= 21 ? "CONTINUATION" : "PARKING");
    }

    @Test
    void writerInAnotherProcessIsRefusedUntilTheFirstIsKilled() throws Exception {
        Path journal = Child.journalIn(workspace);
        Program holder = Child.submitting((ctx, input) -> input, (runtime, action) -> crash());

        try (ChildJvm child = new ChildJvm(workspace, holder)) {
            child.untilItAsksToBeKilled();
            assertThatThrownBy(() -> DurableRuntime.open(journal))
                    .isInstanceOf(JournalException.class)
                    .hasMessageContaining(journal.toString());
            child.kill();
        }

        try (DurableRuntime runtime = DurableRuntime.open(journal)) {
            assertThat(runtime.unknownCalls()).isEmpty();
        }
    }

    @ParameterizedTest(name = "closed: {0}")
    @ValueSource(booleans = {true, false})
    void stuckCallDoesNotKeepTheJvmFromExiting(boolean closed) throws Exception {
        Program leavesACallBehind = journal -> {
            Action<String, String> action = Action.of(
                    "stuck",
                    String.class,
                    String.class,
                    (ctx, input) -> ctx.durableExecute(
                            DurableCallable.of("call", String.class, () -> effect("began") + Child.hang())));
            DurableRuntime runtime = Child.open(journal, action);
            runtime.submit(action, Child.REQUEST, "").accepted().get();
            Child.untilEffect("began");
            if (closed) {
                runtime.close();
            }
            return "main returned";
        };

        assertThat(resultOf(leavesACallBehind)).isEqualTo("main returned");
    }

    /** C's exit runs RocksDB's static destructors while the engine's threads go on. */
    @Test
    void jvmThatExitsUnderLoadExitsCleanly() throws Exception {
        Program exitsInMidFlight = journal -> {
            CountDownLatch busy = new CountDownLatch(400);
            String bulk = "x".repeat(100_000);
            Action<String, String> action = Action.of("endless", String.class, String.class, (ctx, input) -> {
                for (int i = 0; ; i++) {
                    ctx.durableExecute(DurableCallable.of("call-" + i, String.class, () -> bulk));
                    busy.countDown();
                }
            });
            for (int i = 0; i < 3; i++) {
                DurableRuntime runtime = DurableRuntime.builder(Files.createTempDirectory(journal.getParent(), "busy"))
                        .codec(new TextCodec())
                        .journalMemoryBytes(8 << 20)
                        .open(action);
                for (int request = 0; request < 4; request++) {
                    var unused = runtime.submit(action, "request-" + request, "");
                }
            }
            Thread opener = new Thread(() -> {
                while (true) {
                    Child.open(journal).close();
                }
            });
            opener.setDaemon(true);
            opener.start();
            busy.await();
            return "main returned";
        };

        assertThat(resultOf(exitsInMidFlight)).isEqualTo("main returned");
    }

    @Test
    void killedJvmLeavesNoExtractedLibraryBehind() throws Exception {
        runUntilKilled((ctx, input) -> crash());

        try (Stream<Path> files = Files.walk(workspace)) {
            assertThat(files.map(file -> file.getFileName().toString())).noneMatch(name -> name.contains("pawl_jni"));
        }
    }

    @Test
    void jvmWithoutContinuationsFallsBackToParkingAndSaysSoOnce() throws Exception {
        Program opensTwice = journal -> {
            Child.open(journal).close();
            return Child.submitting(
                            (ctx, input) -> ctx.durableExecute(effectCall("call")),
                            (runtime, action) -> effect(runtime.suspension().name()))
                    .run(journal);
        };
        String[] flags = {"-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UnlockExperimentalVMOptions", "-XX:-VMContinuations"
        };

        try (ChildJvm child = new ChildJvm(workspace, opensTwice, flags)) {
            assertThat(child.result()).isEqualTo("call");
            assertThat(ledger.all()).contains("PARKING");
            // Before JDK 21 parking is the normal way to wait, and no cause for a warning.
            assertThat(child.output().lines().filter(line -> line.contains("WARN dev.pawl")))
                    .hasSize(Runtime.version().feature() >= 21 ? 1 : 0);
        }
    }
}
