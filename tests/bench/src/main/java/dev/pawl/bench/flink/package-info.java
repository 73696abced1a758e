/** The probe of the Flink operator and of Async I/O. */
@NullMarked
package dev.pawl.bench.flink;

import org.jspecify.annotations.NullMarked;
