package dev.pawl.examples.flink.port;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.pawl.examples.flink.LocalFlink;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Both versions fail just after their last reply, before any checkpoint, and so go through every review twice. */
@Timeout(120)
class PortTest {
    private static final int REVIEWS = 10;
    private static final List<Reply> EMITTED = new CopyOnWriteArrayList<>();

    private final AtomicInteger prompts = new AtomicInteger();
    private HttpServer model;

    @TempDir
    private Path checkpoints;

    /** Like a real model, it never gives the same answer twice. */
    @BeforeEach
    void startModel() throws IOException {
        EMITTED.clear();
        model = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        model.createContext("/", exchange -> {
            try (exchange) {
                byte[] answer = ("answer-" + prompts.incrementAndGet()).getBytes(UTF_8);
                exchange.sendResponseHeaders(200, answer.length);
                exchange.getResponseBody().write(answer);
            }
        });
        model.start();
    }

    @AfterEach
    void stopModel() {
        model.stop(0);
    }

    @Test
    void asyncIoPaysForEveryPromptAgainAndChangesItsReplies() throws Exception {
        runWithFailover(AsyncReplies::of);

        assertThat(prompts).hasValue(4 * REVIEWS);
        assertThat(EMITTED).hasSize(2 * REVIEWS).doesNotHaveDuplicates();
    }

    @Test
    void portPaysForEachPromptOnceAndReplaysItsReplies() throws Exception {
        runWithFailover(DurableReplies::of);

        assertThat(prompts).hasValue(2 * REVIEWS);
        assertThat(EMITTED.subList(REVIEWS, EMITTED.size()))
                .containsExactlyInAnyOrderElementsOf(EMITTED.subList(0, REVIEWS));
    }

    private void runWithFailover(BiFunction<DataStream<Review>, URI, DataStream<Reply>> replies) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment(checkpoints, Duration.ofHours(1));
        List<Review> reviews = IntStream.range(0, REVIEWS)
                .mapToObj(number -> new Review("review-" + number, "product-" + number % 3, "Text " + number))
                .toList();
        URI address = URI.create("http://127.0.0.1:" + model.getAddress().getPort());
        replies.apply(env.fromData(reviews), address)
                .map(PortTest::failAfterLastReply)
                .setParallelism(1)
                .sinkTo(new DiscardingSink<>());
        env.execute();
    }

    private static Reply failAfterLastReply(Reply reply) {
        EMITTED.add(reply);
        if (EMITTED.size() == REVIEWS) {
            throw new IllegalStateException("The test's own failure");
        }
        return reply;
    }
}
