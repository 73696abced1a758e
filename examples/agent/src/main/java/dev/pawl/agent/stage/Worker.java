package dev.pawl.agent.stage;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.pawl.agent.AgentJob;
import dev.pawl.agent.Json;
import dev.pawl.agent.Ticket;
import dev.pawl.demo.stage.ChildJvm;
import dev.pawl.examples.flink.LocalFlink;
import dev.pawl.flink.PawlOptions;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The JVM that is killed, with all of Flink in it. It has no code for recovery, and prints each answer as JSON. */
final class Worker {
    /** So long that the kill comes before any checkpoint, and all that is saved is saved by Pawl's log. */
    private static final Duration CHECKPOINT_INTERVAL = Duration.ofHours(1);

    private Worker() {}

    /** Takes the checkpoint directory, the journal id, the model's base URL and name, and the shop's address. */
    public static void main(String[] args) throws Exception {
        ChildJvm.exitWithParent();
        StreamExecutionEnvironment env = LocalFlink.environment(Path.of(args[0]), CHECKPOINT_INTERVAL);
        // Without a checkpoint to restore, only this name leads the second job to the log of the first.
        env.configure(new Configuration().set(PawlOptions.JOURNAL_ID, args[1]));
        // So that the checkpoint at the job's end does not clean the log up, and --keep has something to show.
        env.configure(new Configuration().set(CheckpointingOptions.MAX_RETAINED_CHECKPOINTS, 2));

        DataStream<Ticket> tickets = env.fromData(Tickets.ALL).uid("tickets");
        AgentJob.answer(tickets, URI.create(args[2]), args[3], URI.create(args[4]))
                .map(answer -> Json.MAPPER
                        .writer()
                        .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                        .writeValueAsString(answer))
                .setParallelism(1)
                .print()
                .setParallelism(1);
        env.execute("support");
        System.exit(0);
    }
}
