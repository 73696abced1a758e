package dev.pawl.tracing;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableRuntime;
import dev.pawl.demo.stage.Scratch;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.exporter.logging.LoggingSpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.nio.file.Path;

/** Prints the spans of a refund whose payment loses its reply. */
public final class TracingExample {
    private TracingExample() {}

    public static void main(String[] arguments) throws IOException {
        traceRefund(Scratch.directory("pawl-tracing"), LoggingSpanExporter.create());
    }

    static void traceRefund(Path directory, SpanExporter exporter) {
        try (SdkTracerProvider provider = SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                .build()) {
            Tracer tracer = provider.get("refunds");
            Action<String, String> refund = refund(tracer);
            try (DurableRuntime runtime = DurableRuntime.builder(directory)
                    .listener(new Tracing(tracer))
                    .open(refund)) {
                runtime.submit(refund, "refund-17", "order-17").join();
            }
        }
    }

    private static Action<String, String> refund(Tracer tracer) {
        return Action.of("refund", String.class, String.class, (ctx, order) -> {
            long cents = ctx.durableExecute(DurableCallable.of("price", Long.class, () -> {
                // As an instrumented HTTP client would.
                tracer.spanBuilder("GET /price").startSpan().end();
                return 1_250L;
            }));
            return ctx.durableExecute(DurableCallable.<String>of("pay", String.class, () -> {
                        throw new IOException("Connection reset while paying " + cents);
                    })
                    .withReconciler(() -> "receipt-4"));
        });
    }
}
