/** Child processes on loopback, and waiting for them. */
@NullMarked
package dev.pawl.cluster.process;

import org.jspecify.annotations.NullMarked;
