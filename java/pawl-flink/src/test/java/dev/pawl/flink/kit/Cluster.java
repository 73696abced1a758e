package dev.pawl.flink.kit;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The one MiniCluster that all tests share. */
public final class Cluster implements BeforeAllCallback {
    /** The cluster's own configuration sets this option, for the tests of who overrides whom. */
    public static final int MAX_CALLS_PER_ACTION = 500;

    private static final String LOOPBACK = "127.0.0.1";
    private static volatile MiniCluster running;

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        if (running == null) {
            running = start();
            context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(Cluster.class, running);
        }
    }

    static MiniCluster get() {
        return running;
    }

    /** By reflection, because the parameter has another type in each version of Flink. */
    static void submit(JobGraph graph) throws Exception {
        Method submit = Arrays.stream(MiniCluster.class.getMethods())
                .filter(method -> method.getName().equals("submitJob"))
                .findFirst()
                .orElseThrow();
        Job.get((CompletableFuture<?>) submit.invoke(running, graph));
    }

    private static MiniCluster start() throws Exception {
        Configuration configuration = Configuration.fromMap(Map.of(
                "rest.address",
                LOOPBACK,
                "rest.bind-address",
                LOOPBACK,
                "rest.bind-port",
                "0",
                "jobmanager.bind-host",
                LOOPBACK,
                "taskmanager.bind-host",
                LOOPBACK,
                "taskmanager.host",
                LOOPBACK,
                "metrics.reporter.test.factory.class",
                Metrics.class.getName(),
                "slotmanager.requirement-check.delay",
                "0 ms",
                "slotmanager.declare-need-resource.delay",
                "0 ms",
                "pawl.max-calls-per-action",
                String.valueOf(MAX_CALLS_PER_ACTION)));
        configuration.setString("classloader.parent-first-patterns.additional", Cluster.class.getPackageName());
        configuration.setString("slot.request.max-interval", "0 ms");
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(configuration)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(8)
                .build());
        cluster.start();
        return cluster;
    }
}
