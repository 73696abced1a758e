/** One task written twice: on Flink's Async I/O, and as a Pawl action. */
@NullMarked
package dev.pawl.examples.flink.port;

import org.jspecify.annotations.NullMarked;
