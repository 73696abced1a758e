package dev.pawl.examples.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.FileUtils;

/** Runs the refund job, fails it while a payment is in doubt and two refunds wait, and audits the bank. */
public final class FlinkExample {
    private static final List<Refund> REFUNDS = List.of(
            new Refund("refund-1", "ann", 6_000),
            new Refund("refund-2", "bob", 2_000),
            new Refund("refund-3", "ann", 7_000),
            new Refund("refund-4", "bob", 90_000),
            new Refund("refund-5", "cat", 1_500),
            new Refund("refund-6", "bob", 3_000),
            new Refund("refund-7", "cat", 2_500),
            new Refund("refund-8", "cat", 500));
    private static final int NEED_APPROVAL = 2;
    private static final AtomicBoolean FAILED_OVER = new AtomicBoolean();

    private FlinkExample() {}

    public static void main(String[] args) throws Exception {
        Path checkpoints = Files.createTempDirectory("pawl-flink-example");
        List<Decision> decisions;
        try {
            decisions = run(checkpoints);
        } finally {
            FileUtils.deleteDirectoryQuietly(checkpoints.toFile());
        }
        decisions.forEach(System.out::println);
        System.exit(audit(decisions) ? 0 : 1);
    }

    /** Returns the decisions, by refund. */
    static List<Decision> run(Path checkpoints) throws Exception {
        StreamExecutionEnvironment env = LocalFlink.environment(checkpoints, Duration.ofMillis(500));
        DataStream<Refund> refunds = env.fromData(REFUNDS).uid("refunds");
        DataStream<Answer> answers =
                Desk.answers(ticks(env).filter(tick -> failOnce()).setParallelism(1));

        SingleOutputStreamOperator<Decision> decisions = RefundJob.decide(refunds, answers);
        decisions.getSideOutput(RefundAction.TO_APPROVE).map(Desk::ask).sinkTo(new DiscardingSink<>());

        return decisions.executeAndCollect(REFUNDS.size()).stream()
                .sorted(Comparator.comparing(Decision::refundId))
                .toList();
    }

    /** Tells whether every refund was decided, and the bank paid each that was granted once and no other. */
    static boolean audit(List<Decision> decisions) {
        List<String> payments = Bank.INSTANCE.paidRefunds().stream().sorted().toList();
        List<String> granted = decisions.stream()
                .filter(Decision::paid)
                .map(Decision::refundId)
                .toList();
        long decided = decisions.stream().map(Decision::refundId).distinct().count();
        System.out.printf(
                "refunds=%s declined=%s payments=%s duplicates=%s%n",
                decided,
                decisions.size() - granted.size(),
                payments.size(),
                payments.size() - Set.copyOf(payments).size());
        return FAILED_OVER.get() && decided == REFUNDS.size() && payments.equals(granted);
    }

    private static DataStream<Long> ticks(StreamExecutionEnvironment env) {
        DataGeneratorSource<Long> ticks = new DataGeneratorSource<>(
                tick -> tick, Integer.MAX_VALUE, RateLimiterStrategy.perSecond(10), Types.LONG);
        return env.fromSource(ticks, WatermarkStrategy.noWatermarks(), "ticks").setParallelism(1);
    }

    /** Fails the job at the worst time, and tells whether that is past. The desk answers only afterwards. */
    private static boolean failOnce() {
        if (Bank.INSTANCE.hasLostReply() && Desk.questions() == NEED_APPROVAL && !FAILED_OVER.getAndSet(true)) {
            System.out.println("A task fails, and Flink restarts the job.");
            throw new IllegalStateException("The example's own failure");
        }
        return FAILED_OVER.get();
    }
}
