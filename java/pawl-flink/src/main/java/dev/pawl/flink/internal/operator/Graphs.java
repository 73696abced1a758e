package dev.pawl.flink.internal.operator;

import dev.pawl.flink.DurableStreams.SignalReader;
import java.lang.reflect.Type;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/** Adds the operator to a job graph. */
public final class Graphs {
    private Graphs() {}

    public static <K, I, O> SingleOutputStreamOperator<O> oneInput(KeyedStream<I, K> records, Plan<K, I, O> plan) {
        return records.transform(plan.action.name(), outputType(plan), new RecordOperator.Factory<>(plan))
                .uid(uid(plan));
    }

    public static <K, I, S, O> SingleOutputStreamOperator<O> twoInputs(
            KeyedStream<I, K> records, KeyedStream<S, K> signals, SignalReader<S> reader, Plan<K, I, O> plan) {
        return records.connect(signals)
                .transform(plan.action.name(), outputType(plan), new SignalOperator.Factory<>(plan, reader))
                .uid(uid(plan));
    }

    private static String uid(Plan<?, ?, ?> plan) {
        return "pawl-" + plan.action.name();
    }

    @SuppressWarnings("unchecked") // The type is O's.
    private static <O> TypeInformation<O> outputType(Plan<?, ?, O> plan) {
        Type type = plan.action.outputType().type();
        return (TypeInformation<O>) TypeExtractor.createTypeInfo(type);
    }
}
