package dev.pawl.tracing;

import dev.pawl.RuntimeListener;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A span for each run of an action, with one inside it for each attempt. */
final class Tracing implements RuntimeListener {
    private final Map<Object, Span> spans = new ConcurrentHashMap<>();
    private final Tracer tracer;

    Tracing(Tracer tracer) {
        this.tracer = tracer;
    }

    @Override
    public void runStarted(Run run) {
        Span span = tracer.spanBuilder(run.action()).setNoParent().startSpan();
        spans.put(run, span.setAttribute("pawl.request_id", run.requestId()));
    }

    @Override
    public void runEnded(Run run, Ending ending, @Nullable Throwable failure) {
        end(run, failure);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // Pawl closes the scope.
    public AutoCloseable attemptStarted(Attempt attempt) {
        Span span = tracer.spanBuilder((attempt.isReconciler() ? "reconcile " : "") + attempt.callId())
                .setParent(Context.root().with(spans.getOrDefault(attempt.run(), Span.getInvalid())))
                .setAttribute("pawl.idempotency_key", attempt.idempotencyKey())
                .setAttribute("pawl.attempt", attempt.attempt())
                .startSpan();
        spans.put(attempt, span);
        return span.makeCurrent(); // So that the spans of an HTTP client nest in it.
    }

    @Override
    public void attemptEnded(Attempt attempt, @Nullable Throwable failure) {
        end(attempt, failure);
    }

    private void end(Object owner, @Nullable Throwable failure) {
        Span span = spans.getOrDefault(owner, Span.getInvalid());
        spans.remove(owner);
        if (failure != null) {
            span.setStatus(StatusCode.ERROR, failure.getClass().getName()); // A message could quote a payload.
        }
        span.end();
    }
}
