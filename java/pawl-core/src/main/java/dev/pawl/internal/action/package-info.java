/** Runs actions and their calls as the engine directs. */
@NullMarked
package dev.pawl.internal.action;

import org.jspecify.annotations.NullMarked;
