/**
 * Durable actions: write an {@link dev.pawl.Action}, wrap each external call in a {@link dev.pawl.DurableCallable},
 * and run it in a {@link dev.pawl.DurableRuntime}. Packages under {@code dev.pawl.internal} may change at any time.
 */
@NullMarked
package dev.pawl;

import org.jspecify.annotations.NullMarked;
