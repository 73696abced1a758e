/** Traces actions with OpenTelemetry. */
@NullMarked
package dev.pawl.tracing;

import org.jspecify.annotations.NullMarked;
