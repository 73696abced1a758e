package dev.pawl.flink.internal.operator;

import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/** The operator without signals. */
@SuppressWarnings("serial") // Flink serializes the factory, never the operator.
final class RecordOperator<K, I, O> extends DurableOperator<K, I, O>
        implements OneInputStreamOperator<I, O>, BoundedOneInput {
    private RecordOperator(StreamOperatorParameters<O> parameters, Plan<K, I, O> plan) {
        super(parameters, plan);
    }

    @Override
    public void processElement(StreamRecord<I> record) throws Exception {
        subtask().process(currentKey(), record);
    }

    @Override
    public void endInput() throws Exception {
        subtask().drain();
    }

    static final class Factory<K, I, O> extends AbstractStreamOperatorFactory<O>
            implements OneInputStreamOperatorFactory<I, O> {
        private static final long serialVersionUID = 1L;

        private final Plan<K, I, O> plan;

        Factory(Plan<K, I, O> plan) {
            this.plan = plan;
        }

        @Override
        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
        public <T extends StreamOperator<O>> T createStreamOperator(StreamOperatorParameters<O> parameters) {
            return (T) new RecordOperator<>(parameters, plan);
        }

        @Override
        @SuppressWarnings("rawtypes") // Flink's signature.
        public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
            return RecordOperator.class;
        }
    }
}
