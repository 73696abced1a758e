/** How an action gives way at an await: continuations and parking. */
@NullMarked
package dev.pawl.internal.suspend;

import org.jspecify.annotations.NullMarked;
