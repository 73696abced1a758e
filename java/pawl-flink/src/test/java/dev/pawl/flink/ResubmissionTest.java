package dev.pawl.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.DurableFuture;
import dev.pawl.flink.kit.Job;
import dev.pawl.flink.kit.JobTest;
import dev.pawl.flink.kit.Order;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.util.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which calls a job with a new id knows of. */
class ResubmissionTest extends JobTest {
    @Tag("core")
    @Test
    void afterCancellingInAGatherOnlyUnfinishedCallsRunOrReconcile() throws Exception {
        Topology gathering = running(
                action((ctx, order) -> {
                    List<DurableFuture<String>> calls = Stream.of("done", "running", "running too", "unstarted")
                            .map(name -> ctx.durableExecuteAsync(provider.call(name)))
                            .collect(Collectors.toList());
                    ctx.await(ctx.gather(calls, 2)).forEach(outcome -> ctx.emit(outcome.getValue()));
                }),
                BY_ID);
        provider.hold("running", "running too");
        start(gathering);
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "a1"));
        awaitEffects("done", "running", "running too");
        job.cancel();

        provider.releaseAll();
        restore(checkpoint, gathering);
        finish();

        assertThat(results.records()).containsExactly("done", "running", "running too", "unstarted");
        assertThat(provider.effects()).hasSize(4).doesNotHaveDuplicates();
        assertThat(provider.lookups()).containsExactlyInAnyOrder("running", "running too");
    }

    @Test
    void aThirdJobKnowsTheCallsOfTheFirstAndSecondFromTheSameCheckpoint() throws Exception {
        start(running(pay(), BY_ID));
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "first"));
        awaitResults("first");
        job.cancel();
        restore(checkpoint, running(pay(), BY_ID));
        orders.add(Order.of("a", "second"));
        awaitResults("first", "second");
        job.cancel();

        restore(checkpoint, running(pay(), BY_ID));
        finish();

        assertThat(results.records()).containsExactly("first", "second");
        assertThat(provider.effects()).containsExactly("first", "second");
    }

    @Test
    void rescalingInACallGivesEachActionOneOwnerAndLeavesNoRecordsBehind() throws Exception {
        List<String> ids = IntStream.range(0, 12).mapToObj(i -> "order" + i).collect(Collectors.toList());
        ids.forEach(id -> provider.hold(id + "-ship"));
        config.put("parallelism.default", "2");
        start(running(payAndShip(), Identity.byContent()));
        ids.subList(0, 6).forEach(id -> orders.add(Order.of(id, id)));
        String first = checkpointAfter(orders);
        ids.subList(6, 12).forEach(id -> orders.add(Order.of(id, id)));
        job.await(() -> assertThat(provider.effects()).hasSize(24));
        job.cancel();

        config.put("parallelism.default", "3");
        restore(first, running(payAndShip(), Identity.byContent()));
        job.await(() -> assertThat(provider.lookups()).hasSize(12));
        String second = job.checkpoint();
        assertThat(contentOf(job.savepoint())).contains("order0-pay", "order11-pay");
        job.cancel();

        config.put("parallelism.default", "1");
        provider.releaseAll();
        restore(second, running(payAndShip(), Identity.byContent()));
        job.await(() -> assertThat(provider.lookups()).hasSize(24));
        awaitResults(ids.stream().map(id -> id + "=1").toArray(String[]::new));
        checkpointAfter(orders);

        assertThat(provider.effects()).hasSize(24).doesNotHaveDuplicates();
        assertThat(contentOf(job.savepoint())).doesNotContainPattern("\\d-(pay|ship)");
        job.await(() -> assertThat(logFiles("segments")).isEmpty());
        job.await(() -> assertThat(logFiles("markers")).hasSize(1));
    }

    @Test
    void aNewJobWithoutStateDoesNotReplayAnOldJobsResults() throws Exception {
        orders.add(Order.of("a", "a1"));
        start(running(pay(), BY_ID));
        awaitResults("a1");
        job.cancel();

        start(running(pay(), BY_ID));
        finish();

        assertThat(provider.effects()).containsExactly("a1", "a1");
    }

    @Test
    void aChosenJournalIdLetsANewJobWithoutStateGoOn() throws Exception {
        config.put("pawl.journal-id", "payments");
        orders.add(Order.of("a", "a1"));
        start(running(pay(), BY_ID));
        awaitResults("a1");
        job.cancel();

        start(running(pay(), BY_ID));
        finish();

        assertThat(results.records()).containsExactly("a1");
        assertThat(provider.effects()).containsExactly("a1");
    }

    @Test
    void twoOperatorsShareNothingThoughTheyHaveOneActionAndJournalId() throws Exception {
        config.put("pawl.journal-id", "payments");
        allowRestarts(1);
        start(env -> {
            KeyedStream<Order, String> keyed = keyed(env);
            results.collect(DurableStreams.process(keyed, pay(), BY_ID)
                    .union(DurableStreams.process(keyed, pay(), BY_ID).uid("second")));
        });
        orders.add(Order.of("a", "a1"));
        awaitResults("a1", "a1");

        failOver();
        finish();

        assertThat(results.records()).containsExactly("a1", "a1");
        assertThat(provider.effects()).containsExactly("a1", "a1");
    }

    @Test
    void stateThatIsOlderThanTheLogIsRefusedUntilANewJournalIdForksIt() throws Exception {
        start(running(pay(), BY_ID));
        String old = job.savepoint();
        orders.add(Order.of("a", "a1"));
        awaitResults("a1");
        job.checkpoint();
        job.await(() -> assertThat(logFiles("segments")).isEmpty());
        job.cancel();

        restore(old, running(pay(), BY_ID));
        assertThat(job.awaitFailure()).contains("no longer reaches back", "pawl.journal-id");
        assertThat(provider.effects()).containsExactly("a1");

        config.put("pawl.journal-id", "fork");
        allowRestarts(1);
        restore(old, running(pay(), BY_ID));
        job.awaitRunning();
        awaitResults("a1");
        failOver();
        finish();
        assertThat(provider.effects()).containsExactly("a1", "a1");
    }

    @Test
    void everyRetainedCheckpointCanBeRestored() throws Exception {
        config.put("execution.checkpointing.num-retained", "2");
        start(running(pay(), BY_ID));
        // A copy, because this JobManager goes by the cluster's count, which is 1.
        Path older = directory.resolve("older");
        copy(Path.of(URI.create(job.checkpoint())), older);
        orders.add(Order.of("a", "a1"));
        awaitResults("a1");
        job.checkpoint();
        job.await(() -> assertThat(logFiles("floors")).isNotEmpty());
        job.cancel();

        restore(older.toUri().toString(), running(pay(), BY_ID));
        finish();

        assertThat(results.records()).containsExactly("a1");
        assertThat(provider.effects()).containsExactly("a1");
    }

    @Test
    void ofTwoJobsFromOneSavepointTheOlderStopsBeforeItsNextCall() throws Exception {
        start(running(pay(), BY_ID));
        Job older = job;
        restore(older.savepoint(), running(pay(), BY_ID));
        job.awaitRunning();

        orders.add(Order.of("a", "a1"));

        assertThat(older.awaitFailure()).contains("has taken over", "pawl.journal-id");
        finish();
        assertThat(provider.effects()).containsExactly("a1");
    }

    @Test
    void aCheckpointWhoseLogIsDamagedOrGoneIsRefused() throws Exception {
        start(running(pay(), BY_ID));
        String checkpoint = job.checkpoint();
        orders.add(Order.of("a", "a1"));
        awaitResults("a1");
        job.cancel();

        Path segment = logFiles("segments").get(0);
        byte[] bytes = Files.readAllBytes(segment);
        bytes[bytes.length / 2] ^= 1;
        Files.write(segment, bytes);
        restore(checkpoint, running(pay(), BY_ID));
        assertThat(job.awaitFailure())
                .contains("is damaged", segment.getFileName().toString());

        FileUtils.deleteDirectory(directory.resolve("checkpoints/pawl").toFile());
        restore(checkpoint, running(pay(), BY_ID));
        assertThat(job.awaitFailure()).contains("is missing", "pawl.journal-id");
        assertThat(provider.effects()).containsExactly("a1");
    }
}
