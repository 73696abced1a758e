package dev.pawl.examples.flink;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.Collector;

/** Stands in for the people who approve refunds, and for the topic that carries their answers. */
final class Desk {
    private static final long MOST_CENTS = 20_000;
    private static final CopyOnWriteArrayList<Refund> ASKED = new CopyOnWriteArrayList<>();

    private Desk() {}

    /** A question comes again if Flink has rolled the output back, so the desk goes by the refund's id. */
    static Refund ask(Refund refund) {
        if (ASKED.addIfAbsent(refund)) {
            System.out.println(refund.id() + " is over " + refund.customer() + "'s limit, and waits for approval.");
        }
        return refund;
    }

    static int questions() {
        return ASKED.size();
    }

    /** Returns a stream that, at each tick, has the answers to the questions that are new. */
    static DataStream<Answer> answers(DataStream<Long> ticks) {
        return ticks.keyBy(tick -> "desk", Types.STRING).flatMap(new Reader()).uid("answers");
    }

    private static final class Reader extends RichFlatMapFunction<Long, Answer> {
        private static final long serialVersionUID = 1L;

        @Override
        public void flatMap(Long tick, Collector<Answer> out) throws Exception {
            ValueState<Integer> offset = getRuntimeContext().getState(new ValueStateDescriptor<>("offset", Types.INT));
            List<Refund> asked = List.copyOf(ASKED);
            for (Refund refund : asked.subList(Objects.requireNonNullElse(offset.value(), 0), asked.size())) {
                boolean approved = refund.cents() <= MOST_CENTS;
                System.out.println("The desk " + (approved ? "approves " : "declines ") + refund.id() + ".");
                out.collect(new Answer(refund.customer(), refund.id(), approved));
            }
            offset.update(asked.size());
        }
    }
}
