package dev.pawl.agent.stage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class KillMomentTest {
    private final KillMoment kill = new KillMoment(2);
    private final CompletableFuture<String> first = new CompletableFuture<>();
    private final CompletableFuture<String> second = new CompletableFuture<>();

    @Test
    void killWaitsWhileADeliveredReplyMayNotBeInTheJournal() {
        kill.modelAsked(first);
        kill.modelAsked(second);
        assertThat(kill.mayDeliver(first)).isTrue();
        assertThat(kill.due()).isNotDone();

        kill.ticketEnded("first");

        assertThat(kill.due()).isDone();
        assertThat(kill.mayDeliver(second)).isFalse();
        assertThat(kill.workerKilled()).isOne();
        assertThat(second).isCancelled();
    }

    @Test
    void refundThatWasSettledBeforeTheKillNoLongerCountsAsWaiting() {
        assertThat(kill.withholds("key")).isTrue();
        kill.settled("key");

        kill.modelAsked(first);

        assertThat(kill.due()).isNotDone();
    }
}
