/** What goes into the job's jar. */
@NullMarked
package dev.pawl.cluster.job;

import org.jspecify.annotations.NullMarked;
