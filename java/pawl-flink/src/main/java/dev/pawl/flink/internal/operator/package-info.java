/** The Flink operator. */
@NullMarked
package dev.pawl.flink.internal.operator;

import org.jspecify.annotations.NullMarked;
