package dev.pawl.cluster.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.cluster.job.OrderJob;
import dev.pawl.cluster.process.Await;
import dev.pawl.cluster.process.Loopback;
import dev.pawl.cluster.service.EffectService;
import dev.pawl.cluster.service.Ledger;
import dev.pawl.cluster.service.Stall;
import dev.pawl.cluster.store.SlowProxy.Request;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.plugin.PluginUtils;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints and the shared log on an S3 server whose writes take 50 ms, through both of Flink's S3 file systems. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class ObjectStoreTest {
    private static final int ORDERS_BEFORE_FAULT = 10;

    private static SeaweedFs server;
    private static SlowProxy proxy;

    @AutoClose
    private final EffectService service = new EffectService();

    @AutoClose
    private final MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
            .setConfiguration(Configuration.fromMap(Map.of("rest.address", Loopback.HOST)))
            .setCommonBindAddress(Loopback.HOST)
            .withRandomPorts()
            .setNumSlotsPerTaskManager(3)
            .build());

    private final Ledger ledger = service.ledger();

    ObjectStoreTest() throws IOException {}

    @BeforeAll
    static void startStore(@TempDir java.nio.file.Path directory) throws Exception {
        server = new SeaweedFs(directory);
        proxy = new SlowProxy(server.s3Port());
        Configuration s3 = Configuration.fromMap(Map.of(
                "s3.endpoint", proxy.address().toString(),
                "s3.endpoint.region", "us-east-1",
                "s3.path.style.access", "true",
                "s3.access-key", SeaweedFs.ACCESS_KEY,
                "s3.secret-key", SeaweedFs.SECRET_KEY,
                "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                "presto.s3.use-instance-credentials", "false",
                "presto.s3.pin-client-to-current-region", "false"));
        FileSystem.initialize(s3, PluginUtils.createPluginManagerFromRootFolder(s3));
        server.awaitBucket();
    }

    @AfterAll
    static void stopStore() throws IOException {
        if (server != null) {
            server.close();
            proxy.close();
        }
    }

    @Execution(ExecutionMode.CONCURRENT) // Each mostly waits for the store.
    @ParameterizedTest
    @ValueSource(strings = {"s3p", "s3a"})
    void noEffectRepeatsThroughFailoverFencingAndCleanUp(String scheme) throws Exception {
        Path root = new Path(scheme + "://" + SeaweedFs.BUCKET + "/" + scheme);
        cluster.start();
        JobID first = submit(root, 2, SavepointRestoreSettings.none());
        awaitMoreOrders(first);
        // Presto takes a directory of this server for a file, so the restore names the file.
        String checkpoint = cluster.triggerCheckpoint(first).get() + "/_metadata";

        Stall cutOff = catchCalls(first);
        cluster.terminateTaskManager(0).get();
        cluster.startTaskManager();
        awaitOrdersOf(cutOff, first);
        assertThat(ledger.settlements().found()).isPositive();
        assertThat(ledger.settlements().neverHappened()).isPositive();

        // The first job is alive and making calls while another takes its log over.
        Stall overtaken = catchCalls(first);
        JobID second = submit(root, 1, SavepointRestoreSettings.forPath(checkpoint));
        awaitOrdersOf(overtaken, second);
        assertThatThrownBy(() -> cluster.requestJobResult(first)
                        .get()
                        .toJobExecutionResult(getClass().getClassLoader()))
                .hasStackTraceContaining("A newer subtask has taken over the shared log");

        awaitMoreOrders(second);
        assertCheckpointCleansLog(root, second);

        cluster.stopWithSavepoint(second, root + "/savepoints", true, SavepointFormatType.CANONICAL)
                .get();
        assertThat(ledger.duplicates()).isZero();
        assertThat(ledger.lost()).isZero();
        assertThat(ledger.inconsistencies()).isEmpty();
        assertFilesWereWrittenOnce(scheme);
    }

    private void assertCheckpointCleansLog(Path root, JobID job) throws Exception {
        Path log = list(list(new Path(root, "pawl")).get(0)).get(0);
        assertThat(list(new Path(log, "markers")))
                .as("two subtasks, their two successors, and the second job's")
                .hasSize(5);
        List<Path> before = files(new Path(log, "segments"));
        assertThat(before).isNotEmpty();

        cluster.triggerCheckpoint(job).get();

        await(
                job,
                "only the last writer is left",
                () -> list(new Path(log, "markers")).size() == 1);
        assertThat(list(new Path(log, "seals"))).hasSize(1);
        assertThat(files(new Path(log, "segments"))).doesNotContainAnyElementsOf(before);
    }

    private void assertFilesWereWrittenOnce(String scheme) {
        List<Request> requests = proxy.requestsFor(scheme + "/pawl/");
        List<String> written = requests.stream()
                .filter(request -> request.method().equals("PUT"))
                // The client sends a request again if it fails. An append would have another length.
                .distinct()
                .map(Request::target)
                .filter(target -> !target.endsWith("/"))
                .toList();
        assertThat(written).isNotEmpty().doesNotHaveDuplicates();
        assertThat(requests).noneMatch(Request::isCopy);
        System.out.printf(
                "%s: effects=%s files=%s requests=%s%n",
                scheme,
                ledger.effects(),
                written.size(),
                requests.stream().collect(Collectors.groupingBy(Request::method, TreeMap::new, Collectors.counting())));
    }

    private JobID submit(Path root, int parallelism, SavepointRestoreSettings restore) throws Exception {
        StreamExecutionEnvironment env = new StreamExecutionEnvironment(Configuration.fromMap(Map.of(
                "parallelism.default", Integer.toString(parallelism),
                "execution.checkpointing.dir", root.toString(),
                "execution.checkpointing.externalized-checkpoint-retention", "RETAIN_ON_CANCELLATION",
                // Presto would look for separate state files beside the directory that it takes for a file.
                "execution.checkpointing.data-inline-threshold", "1m",
                // The test takes every checkpoint itself.
                "execution.checkpointing.interval", "1h",
                "execution.checkpointing.min-pause", "1h",
                // One restart for the failover, and none with which a fenced job would take the log back.
                "restart-strategy.type", "fixed-delay",
                "restart-strategy.fixed-delay.attempts", "1",
                "restart-strategy.fixed-delay.delay", "500ms")));
        OrderJob.fulfilDurably(OrderJob.orders(env), service.address());
        JobGraph graph = env.getStreamGraph().getJobGraph();
        graph.setSavepointRestoreSettings(restore);
        return cluster.submitJob(graph).get().getJobID();
    }

    private Stall catchCalls(JobID job) throws Exception {
        awaitMoreOrders(job);
        Stall stall = service.stall(ProcessHandle.current().pid());
        await(job, "calls are in flight", stall::isFull);
        return stall;
    }

    private void awaitOrdersOf(Stall stall, JobID job) throws Exception {
        await(job, "the cut-off orders finish", () -> stall.orders().stream().allMatch(ledger::isFinished));
        stall.end();
    }

    private void awaitMoreOrders(JobID job) throws Exception {
        long order = ledger.orders() + ORDERS_BEFORE_FAULT;
        await(job, "all orders up to " + order + " finish", () -> ledger.isFinishedUpTo(order));
    }

    private void await(JobID job, String what, Callable<Boolean> condition) throws Exception {
        Await.until(what, () -> {
            if (cluster.getJobStatus(job).get().isGloballyTerminalState()) {
                cluster.requestJobResult(job)
                        .get()
                        .toJobExecutionResult(getClass().getClassLoader());
            }
            return condition.call();
        });
    }

    private static List<Path> files(Path segments) throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path writer : list(segments)) {
            try {
                files.addAll(list(writer));
            } catch (FileNotFoundException emptied) {
                // Unlike S3, this server goes on listing a prefix for a while after its last object is deleted.
            }
        }
        return files;
    }

    private static List<Path> list(Path directory) throws IOException {
        return Arrays.stream(directory.getFileSystem().listStatus(directory))
                .map(FileStatus::getPath)
                .toList();
    }
}
