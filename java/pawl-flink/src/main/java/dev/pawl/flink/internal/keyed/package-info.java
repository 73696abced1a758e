/** The keyed form of an action, in Flink and outside it. */
@NullMarked
package dev.pawl.flink.internal.keyed;

import org.jspecify.annotations.NullMarked;
