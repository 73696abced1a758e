/** The driver that has a thread of its own. */
@NullMarked
package dev.pawl.internal.embedded;

import org.jspecify.annotations.NullMarked;
