/** Refunds in a Flink job. Start at {@link dev.pawl.examples.flink.RefundAction}. */
@NullMarked
package dev.pawl.examples.flink;

import org.jspecify.annotations.NullMarked;
