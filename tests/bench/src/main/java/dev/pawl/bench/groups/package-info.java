/** Which probes each group starts, and in which order they measure. */
@NullMarked
package dev.pawl.bench.groups;

import org.jspecify.annotations.NullMarked;
