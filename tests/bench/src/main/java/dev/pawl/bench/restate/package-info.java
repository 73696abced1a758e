/** The probe of Restate. */
@NullMarked
package dev.pawl.bench.restate;

import org.jspecify.annotations.NullMarked;
