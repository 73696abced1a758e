package dev.pawl.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracingTest {
    private final List<SpanData> spans = new CopyOnWriteArrayList<>();

    @Test
    void spansNestAndCarryNoPayload(@TempDir Path directory) {
        TracingExample.traceRefund(directory, new Collector());

        assertThat(spans)
                .extracting(span -> span.getName() + " in " + nameOf(span.getParentSpanId()))
                .containsExactly(
                        "GET /price in price",
                        "price in refund",
                        "pay in refund",
                        "reconcile pay in refund",
                        "refund in nothing");
        AttributeKey<String> key = AttributeKey.stringKey("pawl.idempotency_key");
        assertThat(spans.get(2).getAttributes().get(key))
                .isNotNull()
                .isEqualTo(spans.get(3).getAttributes().get(key));
        assertThat(spans.get(2).getStatus().getDescription()).isEqualTo("java.io.IOException");
        assertThat(spans.toString()).doesNotContain("order-17", "paying", "receipt-4");
    }

    private String nameOf(String spanId) {
        return spans.stream()
                .filter(span -> span.getSpanId().equals(spanId))
                .map(SpanData::getName)
                .findAny()
                .orElse("nothing");
    }

    /** The SDK's own exporter for tests forgets its spans when it is shut down. */
    private final class Collector implements SpanExporter {
        @Override
        public CompletableResultCode export(Collection<SpanData> ended) {
            spans.addAll(ended);
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode shutdown() {
            return CompletableResultCode.ofSuccess();
        }
    }
}
