/** Durable actions in Flink jobs. Start at {@link dev.pawl.flink.DurableStreams}. */
@NullMarked
package dev.pawl.flink;

import org.jspecify.annotations.NullMarked;
