/** Kills a loaded worker again and again, and counts its effects from outside. */
@NullMarked
package dev.pawl.soak;

import org.jspecify.annotations.NullMarked;
