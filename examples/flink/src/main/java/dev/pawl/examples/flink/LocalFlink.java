package dev.pawl.examples.flink;

import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Flink in this JVM. */
public final class LocalFlink {
    private static final String LOOPBACK = "127.0.0.1";

    private LocalFlink() {}

    /** Returns an environment whose jobs restart once. */
    public static StreamExecutionEnvironment environment(Path checkpoints, Duration interval) {
        // These two settings are all that Pawl needs.
        Configuration config = new Configuration()
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, interval)
                .set(
                        CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                        checkpoints.toUri().toString());

        config.set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, interval)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, 1)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(100))
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.HOST, LOOPBACK);
        return StreamExecutionEnvironment.createLocalEnvironment(2, config);
    }
}
