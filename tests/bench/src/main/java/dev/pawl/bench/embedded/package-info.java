/** The probes of the embedded runtime. */
@NullMarked
package dev.pawl.bench.embedded;

import org.jspecify.annotations.NullMarked;
