/**
 * How cases are found, run and judged. A case is a list of faults. It takes one {@link dev.pawl.junit.internal.Life}
 * more than it has crashes, and only the journal, the ledger and the harness's own progress pass from one to the next.
 */
@NullMarked
package dev.pawl.junit.internal;

import org.jspecify.annotations.NullMarked;
