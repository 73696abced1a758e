/** The messages between a driver and the engine. */
@NullMarked
package dev.pawl.internal.wire;

import org.jspecify.annotations.NullMarked;
