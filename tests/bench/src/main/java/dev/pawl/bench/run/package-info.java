/** Starts probes, asks them for rounds, and cleans up after them. */
@NullMarked
package dev.pawl.bench.run;

import org.jspecify.annotations.NullMarked;
