package dev.pawl.agent;

import dev.pawl.UnknownOutcomeException;
import dev.pawl.agent.Answer.Status;
import dev.pawl.flink.DurableStreams;
import dev.pawl.flink.Identity;
import java.net.URI;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.util.OutputTag;

/** Puts {@link SupportAgent} in a Flink job. */
public final class AgentJob {
    private static final OutputTag<Answer> FAILED = new OutputTag<>("failed", TypeInformation.of(Answer.class));

    private AgentJob() {}

    /** Returns an answer for each ticket. Customers are served concurrently, and each one's tickets in order. */
    public static DataStream<Answer> answer(DataStream<Ticket> tickets, URI baseUrl, String model, URI shop) {
        SupportAgent agent =
                new SupportAgent(() -> OpenAiModel.withKeyFromEnvironment(baseUrl, model), () -> new HttpShop(shop));
        SingleOutputStreamOperator<Answer> answers = DurableStreams.builder(
                        tickets.keyBy(Ticket::customer), agent, Identity.byRequestId(Ticket::id))
                .deadLetters(FAILED, (ticket, id, failure) -> new Answer(id, Status.FAILED, explain(failure)))
                .build();
        return answers.union(answers.getSideOutput(FAILED));
    }

    private static String explain(Exception failure) {
        return failure instanceof UnknownOutcomeException unknown
                ? unknown.getMessage() + " Its idempotency key is " + unknown.idempotencyKey() + "."
                : String.valueOf(failure.getMessage());
    }
}
