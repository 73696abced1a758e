package job;

import dev.pawl.Action;
import dev.pawl.flink.DurableStreams;
import dev.pawl.flink.Identity;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Only compiled: tests/cluster runs a job. */
public final class Job {
    private Job() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        Action<String, String> echo = Action.of("echo", String.class, String.class, (ctx, word) -> word);
        DurableStreams.process(flink.fromData(args).keyBy(word -> word), echo, Identity.byContent())
                .print();
        flink.execute();
    }
}
