/** Benchmarks, through the public API and with syncs on. */
@NullMarked
package dev.pawl.bench;

import org.jspecify.annotations.NullMarked;
