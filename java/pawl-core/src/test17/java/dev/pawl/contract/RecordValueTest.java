package dev.pawl.contract;

import static dev.pawl.contract.Waiting.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.TypeRef;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RecordValueTest extends RuntimeFixture {
    record Review(String author, int stars, Instant written, List<String> tags) {}

    record Result<T>(T value, Optional<String> warning) {}

    private static final Review REVIEW = new Review("Ada", 5, Instant.ofEpochSecond(1, 2), List.of("short"));

    @Test
    void genericRecordKeepsItsTypesAfterARestart() throws Exception {
        Result<Review> result = new Result<>(REVIEW, Optional.empty());
        DurableCallable<Result<Review>> call =
                DurableCallable.of("review", new TypeRef<Result<Review>>() {}, () -> result);

        assertThat(firstRunAndReplay(ctx -> ctx.durableExecute(call))).containsExactly(result, result);
    }

    @Test
    void recordsServeAsInputSignalAndResult() throws Exception {
        Action<Review, List<Review>> collect = Action.of(
                "collect",
                TypeRef.of(Review.class),
                new TypeRef<List<Review>>() {},
                (ctx, first) ->
                        List.of(first, ctx.signal("second", Review.class).await()));
        open(collect);
        accept(collect, REQUEST, REVIEW);
        open(collect);
        runtime.signal(collect, REQUEST, "second", REVIEW);

        assertThat(get(runtime.result(collect, REQUEST))).containsExactly(REVIEW, REVIEW);
    }
}
