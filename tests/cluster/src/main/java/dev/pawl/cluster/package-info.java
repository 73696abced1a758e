/** Runs a job on a real Flink cluster, breaks the cluster, and audits the job's effects. */
@NullMarked
package dev.pawl.cluster;

import org.jspecify.annotations.NullMarked;
