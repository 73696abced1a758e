/** The figures of a run, the targets, and the files that show them. */
@NullMarked
package dev.pawl.bench.report;

import org.jspecify.annotations.NullMarked;
