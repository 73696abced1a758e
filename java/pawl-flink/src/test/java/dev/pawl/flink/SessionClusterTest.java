package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.RunnerContext;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Loaders;
import dev.pawl.flink.kit.Order;
import dev.pawl.flink.kit.Provider;
import java.io.File;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs that bring Pawl along in their own jar, each with a child-first class loader. */
class SessionClusterTest extends JobTest {
    private final Loaders loaders = new Loaders();

    @Tag("core")
    @Test
    void pawlLoadsForEverySubmissionAndOldLoadersAreCollected() throws Exception {
        orders.add(Order.of("a", "a1"));
        for (int submission = 1; submission <= 3; submission++) {
            int count = submission;
            JobGraph graph = graph(running(new Bundled(provider, loaders), Identity.byContent()));
            graph.setClasspaths(jobJars());
            submit(graph);
            job.await(() -> assertThat(provider.effects()).hasSize(count));
            awaitResults("a1");
            job.checkpoint();
            assertThat(loaders.alive()).isNotEmpty().containsOnly(true);
            job.cancel();
        }

        start(running(pay(), BY_ID));
        job.await(() -> {
            System.gc();
            assertThat(loaders.alive()).isEmpty();
        });
    }

    /** Everything but Flink, as in a fat jar. The tests' kit stays with the cluster, by its configuration. */
    private static List<URL> jobJars() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry);
            if (Files.isDirectory(path) || path.getFileName().toString().matches("(pawl|jackson)-.*")) {
                jars.add(path.toUri().toURL());
            }
        }
        return jars;
    }

    private static final class Bundled extends Action<Order, String> {
        private final Provider provider;
        private final Loaders loaders;

        Bundled(Provider provider, Loaders loaders) {
            super("bundled", Order.class, String.class);
            this.provider = provider;
            this.loaders = loaders;
        }

        @Override
        public void open() {
            loaders.note(Action.class.getClassLoader());
        }

        @Override
        public String run(RunnerContext ctx, Order order) throws Exception {
            return ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                // Libraries find the job's classes through the context class loader.
                Class<?> found = Thread.currentThread().getContextClassLoader().loadClass(Bundled.class.getName());
                return provider.perform(found == Bundled.class ? order.id : "another loader");
            }));
        }
    }
}
