package dev.pawl.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.cluster.job.Call;
import dev.pawl.cluster.job.Order;
import dev.pawl.cluster.job.OrderJob;
import dev.pawl.cluster.process.Await;
import dev.pawl.cluster.process.Loopback;
import dev.pawl.cluster.service.EffectService;
import dev.pawl.cluster.service.Ledger;
import dev.pawl.cluster.service.Ledger.Losses;
import dev.pawl.cluster.service.Stall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The control of the cluster test: its job and its ledger, on a log that loses only what reconcilers can mend. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class LostSegmentsTest {
    @TempDir
    Path directory;

    @AutoClose
    private final EffectService service = new EffectService();

    @AutoClose
    private final MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
            .setConfiguration(Configuration.fromMap(Map.of("rest.address", Loopback.HOST)))
            .setCommonBindAddress(Loopback.HOST)
            .withRandomPorts()
            .build());

    private final Ledger ledger = service.ledger();

    LostSegmentsTest() throws IOException {}

    @Test
    void lostOutcomesAreCountedThoughReconcilersMendThemAll() throws Exception {
        cluster.start();
        Stall lastCalls = service.stall(ProcessHandle.current().pid(), Call.Step.CHARGE);
        CompletableFuture<JobResult> first = submit();
        Await.until("every order is in its last call", lastCalls::isFull);
        Map<Path, byte[]> older = new HashMap<>();
        for (Path file : logFiles()) {
            older.put(file, Files.readAllBytes(file));
        }
        lastCalls.end();
        awaitSuccess(first);

        awaitSuccess(submit());
        assertThat(ledger.lost()).as("after a replay of the whole log").isZero();

        for (Path file : logFiles()) {
            if (older.containsKey(file)) {
                Files.write(file, older.get(file));
            } else {
                Files.delete(file);
            }
        }
        awaitSuccess(submit());

        assertThat(ledger.duplicates()).isZero();
        assertThat(ledger.inconsistencies()).isEmpty();
        assertThat(ledger.losses()).isEqualTo(new Losses(0, 0, Stall.CALLS));
        assertThat(ledger.lost()).isEqualTo(Stall.CALLS);
    }

    /** Runs as many orders as a stall holds, from the start of the same log each time. */
    private CompletableFuture<JobResult> submit() throws Exception {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "pawl.journal-id", "orders",
                "execution.checkpointing.dir", directory.toUri().toString(),
                // A checkpoint would clean the log up.
                "execution.checkpointing.interval", "10000 d",
                "execution.checkpointing.min-pause", "10000 d",
                "execution.checkpointing.checkpoints-after-tasks-finish", "false",
                "restart-strategy.type", "none")));
        OrderJob.fulfilDurably(
                env.fromSequence(0, Stall.CALLS - 1)
                        .map(number -> new Order(number, 0))
                        .keyBy(Order::customer),
                service.address());
        return cluster.requestJobResult(
                cluster.submitJob(env.getStreamGraph().getJobGraph()).get().getJobID());
    }

    private void awaitSuccess(CompletableFuture<JobResult> job) throws Exception {
        job.get().toJobExecutionResult(getClass().getClassLoader());
    }

    private List<Path> logFiles() throws IOException {
        try (Stream<Path> files = Files.walk(directory.resolve("pawl"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
