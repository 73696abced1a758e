package dev.pawl.bench.probe;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LoadTest {
    private static final Round ROUND = Round.parse(Round.ofActions(50, 4).line());

    @Test
    void everyActionOfEveryRoundHasItsOwnRequestId() throws Exception {
        Set<String> ids = new HashSet<>();
        Load load = new Load(1, id -> completedFuture(ids.add(id) ? Load.CALLS_PER_ACTION : 0));
        load.run(ROUND);
        Reading reading = load.run(ROUND);

        assertThat(ids).hasSize(100);
        assertThat(load.calls()).isEqualTo(1_000);
        assertThat(Reading.parse(reading.line()).figures()).isEqualTo(reading.figures());
    }

    @Test
    void wrongResultGivesNoFigure() {
        assertThatThrownBy(() -> new Load(100, id -> completedFuture(999)).run(ROUND))
                .hasMessageContaining("999 of 1000 bytes");
    }

    @Test
    void failedActionGivesNoFigure() {
        assertThatThrownBy(() -> new Load(100, id -> failedFuture(new IOException("full"))).run(ROUND))
                .hasRootCauseMessage("full");
    }
}
