package dev.pawl.contract;

import static dev.pawl.contract.Calls.quickRetries;
import static dev.pawl.contract.Calls.thrownBy;
import static dev.pawl.contract.Waiting.until;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.ActionStatus;
import dev.pawl.DurableCallable;
import dev.pawl.RecordedException;
import dev.pawl.RetryPolicy;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class FailureTest extends RuntimeFixture {
    @Test
    void failureReplaysWithItsClassMessageAndCauses() throws Exception {
        Exception thrown = new IllegalStateException("outer", new UncheckedIOException("middle", new IOException()));

        assertThat(seenOnBothRuns(thrown)).allSatisfy(seen -> {
            assertThat(seen)
                    .isNotSameAs(thrown)
                    .isExactlyInstanceOf(IllegalStateException.class)
                    .hasMessage("outer");
            assertThat(seen.getCause())
                    .isExactlyInstanceOf(UncheckedIOException.class)
                    .hasMessage("middle");
            assertThat(seen.getCause().getCause())
                    .isExactlyInstanceOf(IOException.class)
                    .hasMessage(null);
        });
    }

    @Test
    void sqlExceptionKeepsItsStateAndCode() throws Exception {
        assertThat(seenOnBothRuns(new SQLException("deadlock", "40001", 1213)))
                .allSatisfy(seen -> assertThat(seen).isInstanceOfSatisfying(SQLException.class, sql -> {
                    assertThat(sql.getMessage()).isEqualTo("deadlock");
                    assertThat(sql.getSQLState()).isEqualTo("40001");
                    assertThat(sql.getErrorCode()).isEqualTo(1213);
                }));
    }

    @Test
    void exceptionWithoutTheUsualConstructorsKeepsItsFields() throws Exception {
        assertThat(seenOnBothRuns(new RateLimitedException(429, Duration.ofSeconds(3))))
                .allSatisfy(seen -> assertThat(seen).isInstanceOfSatisfying(RateLimitedException.class, limited -> {
                    assertThat(limited.getMessage()).isEqualTo("HTTP 429");
                    assertThat(limited.status).isEqualTo(429);
                    assertThat(limited.retryAfter).isEqualTo(Duration.ofSeconds(3));
                }));
    }

    @Test
    void messageThatIsComputedFromFieldsIsNotDecoratedTwice() throws Exception {
        Exception thrown = new URISyntaxException("a b", "Illegal character", 1);

        assertThat(seenOnBothRuns(thrown))
                .allSatisfy(seen -> assertThat(seen)
                        .isExactlyInstanceOf(URISyntaxException.class)
                        .hasMessage(thrown.getMessage()));
    }

    @Test
    void exceptionWithAnUnserializableFieldKeepsItsClassAndMessage() throws Exception {
        assertThat(seenOnBothRuns(new HoldingException(Thread.currentThread())))
                .allSatisfy(seen -> assertThat(seen)
                        .isExactlyInstanceOf(HoldingException.class)
                        .hasMessage("held"));
    }

    @Test
    void journalNeverRevivesAnObjectOfAnArbitraryClass() throws Exception {
        assertThat(seenOnBothRuns(new HoldingException(new ArrayList<>(List.of(new Tripwire())))))
                .allSatisfy(seen -> assertThat(seen).isExactlyInstanceOf(HoldingException.class));
        assertThat(Tripwire.REVIVED).isFalse();
    }

    @Test
    void cycleOfCausesIsRecorded() throws Exception {
        Exception first = new IOException("first");
        first.initCause(new IllegalStateException("second", first));

        assertThat(seenOnBothRuns(first)).allSatisfy(seen -> {
            assertThat(seen).isExactlyInstanceOf(IOException.class).hasMessage("first");
            assertThat(seen.getCause()).hasMessage("second");
        });
    }

    @Test
    void exceptionThatCannotBeRebuiltHasTheSameStandInOnTheFirstRun() throws Exception {
        assertThat(seenOnBothRuns(new UnrebuildableException(() -> "from the response")))
                .allSatisfy(seen -> assertThat(seen).isInstanceOfSatisfying(RecordedException.class, standIn -> {
                    assertThat(standIn.className()).isEqualTo(UnrebuildableException.class.getName());
                    assertThat(standIn.getMessage()).isEqualTo("from the response");
                }));
    }

    @Test
    void retryDecisionSeesTheOriginalException() throws Exception {
        Exception thrown = new UnrebuildableException(() -> "original");
        List<Exception> judged = new CopyOnWriteArrayList<>();
        RetryPolicy policy = quickRetries(2).withRetryIf(judged::add);

        run(ctx ->
                thrownBy(() -> ctx.durableExecute(effects.failing("pay", thrown).withRetryPolicy(policy))));

        assertThat(judged).isNotEmpty().allSatisfy(seen -> assertThat(seen).isSameAs(thrown));
    }

    @Test
    void failureOfAnActionIsRecordedAndNotRunAgain() throws Exception {
        Script<Void> script = ctx -> {
            effects.add("ran");
            throw new SQLException("rejected", "23505");
        };

        assertThat(List.of(start(script).failure(), start(script).failure()))
                .allSatisfy(seen -> assertThat(seen)
                        .isInstanceOf(SQLException.class)
                        .hasMessage("rejected")
                        .hasFieldOrPropertyWithValue("SQLState", "23505"));
        assertThat(effects.all()).containsExactly("ran");
    }

    @Test
    void errorInACallReachesTheCallerAndLeavesTheCallUnknown() throws Exception {
        DurableCallable<String> broken = DurableCallable.of("pay", String.class, () -> {
                    effects.add("pay");
                    throw new NoClassDefFoundError("com/example/Client");
                })
                .withRetryPolicy(quickRetries(3));

        Throwable failure = start(ctx ->
                        ctx.gather(List.of(ctx.durableExecuteAsync(broken))).await())
                .failure();

        assertThat(failure).isInstanceOf(NoClassDefFoundError.class).hasMessage("com/example/Client");
        assertThat(status().state()).isEqualTo(ActionStatus.State.STOPPED);
        until("the call is listed", () -> runtime.unknownCalls().size() == 1);
        String result = run(ctx -> ctx.durableExecute(effects.call("pay").withReconciler(() -> "found")));
        assertThat(result).isEqualTo("found");
        assertThat(effects.all()).containsExactly("pay");
    }

    @Test
    void errorInTheActionsOwnCodeIsNoOutcome() throws Exception {
        Throwable failure = start(ctx -> {
                    ctx.durableExecute(effects.call("pay"));
                    throw new StackOverflowError("deep");
                })
                .failure();

        assertThat(failure).isInstanceOf(StackOverflowError.class);
        String result = run(ctx -> ctx.durableExecute(effects.call("pay")));
        assertThat(result).isEqualTo("pay");
        assertThat(effects.all()).containsExactly("pay");
    }

    private List<Exception> seenOnBothRuns(Exception thrown) throws Exception {
        List<Exception> seen =
                firstRunAndReplay(ctx -> thrownBy(() -> ctx.durableExecute(effects.failing("call", thrown))));
        assertThat(effects.all()).containsExactly("call");
        return seen;
    }

    private static final class RateLimitedException extends Exception {
        private static final long serialVersionUID = 1L;

        final int status;
        final Duration retryAfter;

        RateLimitedException(int status, Duration retryAfter) {
            super("HTTP " + status);
            this.status = status;
            this.retryAfter = retryAfter;
        }
    }

    private static final class HoldingException extends Exception {
        private static final long serialVersionUID = 1L;

        @SuppressWarnings({"serial", "unused"}) // Holding what cannot be recorded is its purpose.
        private final Object held;

        HoldingException(Object held) {
            super("held");
            this.held = held;
        }
    }

    /** Its message needs an object that no journal can hold. */
    private static final class UnrebuildableException extends Exception {
        private static final long serialVersionUID = 1L;

        private final transient Supplier<String> response;

        UnrebuildableException(Supplier<String> response) {
            this.response = response;
        }

        @Override
        public String getMessage() {
            return response.get();
        }
    }

    private static final class Tripwire implements Serializable {
        static final AtomicBoolean REVIVED = new AtomicBoolean();
        private static final long serialVersionUID = 1L;

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            REVIVED.set(true);
            in.defaultReadObject();
        }
    }
}
