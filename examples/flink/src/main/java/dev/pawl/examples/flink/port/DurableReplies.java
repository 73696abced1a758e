package dev.pawl.examples.flink.port;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.RunnerContext;
import dev.pawl.flink.DurableStreams;
import dev.pawl.flink.Identity;
import java.net.URI;
import java.time.Duration;
import org.apache.flink.streaming.api.datastream.DataStream;

/** After the port: a prompt whose answer was recorded is not sent again. */
final class DurableReplies extends Action<Review, Reply> {
    private static final long serialVersionUID = 1L;

    private final URI address;

    @SuppressWarnings("NullAway.Init") // Set in open.
    private transient Model model;

    private DurableReplies(URI address) {
        super("reply", Review.class, Reply.class);
        this.address = address;
    }

    static DataStream<Reply> of(DataStream<Review> reviews, URI address) {
        return DurableStreams.process(
                reviews.keyBy(Review::product), new DurableReplies(address), Identity.byRequestId(Review::id));
    }

    @Override
    public void open() {
        model = new Model(address);
    }

    @Override
    public Reply run(RunnerContext ctx, Review review) throws Exception {
        String mood = ctx.durableExecute(ask("mood", "Name the mood of: " + review.text()));
        String draft = ctx.durableExecute(ask("draft", "Answer this " + mood + " review: " + review.text()));
        return new Reply(review.id(), mood, draft);
    }

    private DurableCallable<String> ask(String id, String prompt) {
        return DurableCallable.ofAsync(id, String.class, () -> model.ask(prompt))
                .withTimeout(Duration.ofSeconds(30));
    }
}
