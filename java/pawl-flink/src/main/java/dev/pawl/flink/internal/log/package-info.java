/** The shared log: immutable segments on Flink's file systems, with fencing and clean-up. */
@NullMarked
package dev.pawl.flink.internal.log;

import org.jspecify.annotations.NullMarked;
