package dev.pawl.flink.kit;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Histogram;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** A reporter that keeps the metrics of each subtask's latest attempt, until its job is forgotten. */
public final class Metrics implements MetricReporter, MetricReporterFactory {
    private static final Map<List<String>, Metric> LATEST = new ConcurrentHashMap<>();

    /** Returns the sum over operators and subtasks; of a histogram, the number of samples. */
    static long sum(JobID job, String name) {
        return LATEST.entrySet().stream()
                .filter(entry -> entry.getKey().subList(0, 2).equals(List.of(job.toString(), name)))
                .mapToLong(entry -> value(entry.getValue()))
                .reduce(Long::sum)
                .orElse(-1);
    }

    static void forget(JobID job) {
        LATEST.keySet().removeIf(key -> key.get(0).equals(job.toString()));
    }

    @Override
    public MetricReporter createMetricReporter(Properties properties) {
        return this;
    }

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        if (group.getMetricIdentifier(name).endsWith(".pawl." + name)) {
            Map<String, String> scope = group.getAllVariables();
            LATEST.put(
                    List.of(scope.get("<job_id>"), name, scope.get("<operator_id>"), scope.get("<subtask_index>")),
                    metric);
        }
    }

    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {}

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}

    private static long value(Metric metric) {
        if (metric instanceof Counter) {
            return ((Counter) metric).getCount();
        }
        if (metric instanceof Histogram) {
            return ((Histogram) metric).getCount();
        }
        return ((Number) ((Gauge<?>) metric).getValue()).longValue();
    }
}
