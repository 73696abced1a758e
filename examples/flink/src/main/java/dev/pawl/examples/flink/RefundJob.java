package dev.pawl.examples.flink;

import dev.pawl.flink.DurableStreams;
import dev.pawl.flink.Identity;
import dev.pawl.flink.PawlOptions;
import dev.pawl.flink.Signal;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Wires {@link RefundAction} between its streams. */
final class RefundJob {
    private RefundJob() {}

    /** Returns the decisions, with {@link RefundAction#TO_APPROVE} as a side output. */
    static SingleOutputStreamOperator<Decision> decide(DataStream<Refund> refunds, DataStream<Answer> answers) {
        Identity<Refund> identity = Identity.byRequestId(Refund::id);
        return DurableStreams.builder(refunds.keyBy(Refund::customer), new RefundAction(), identity)
                .signals(
                        answers.keyBy(Answer::customer),
                        answer -> Signal.of(answer.refundId(), RefundAction.APPROVAL, answer.approved()))
                .option(PawlOptions.CAPACITY, 100)
                .build();
    }
}
