package dev.pawl.examples.flink.port;

import java.net.URI;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.async.RichAsyncFunction;

/** Before the port: a failover repeats both prompts for every review since the last checkpoint. */
final class AsyncReplies extends RichAsyncFunction<Review, Reply> {
    private static final long serialVersionUID = 1L;

    private final URI address;

    @SuppressWarnings("NullAway.Init") // Set in open.
    private transient Model model;

    private AsyncReplies(URI address) {
        this.address = address;
    }

    static DataStream<Reply> of(DataStream<Review> reviews, URI address) {
        return AsyncDataStream.unorderedWait(reviews, new AsyncReplies(address), 1, TimeUnit.MINUTES);
    }

    @Override
    public void open(OpenContext context) {
        model = new Model(address);
    }

    @Override
    public void asyncInvoke(Review review, ResultFuture<Reply> result) {
        model.ask("Name the mood of: " + review.text())
                .thenCompose(mood -> model.ask("Answer this " + mood + " review: " + review.text())
                        .thenApply(draft -> new Reply(review.id(), mood, draft)))
                .thenAccept(reply -> result.complete(List.of(reply)))
                .exceptionally(failure -> {
                    result.completeExceptionally(failure);
                    return null;
                });
    }
}
