/** The service that the job calls. It counts effects, and never deduplicates them. */
@NullMarked
package dev.pawl.cluster.service;

import org.jspecify.annotations.NullMarked;
