/** What every probe shares. A probe is a process that measures one thing, a round at a time. */
@NullMarked
package dev.pawl.bench.probe;

import org.jspecify.annotations.NullMarked;
