/** A durable call's options. */
@NullMarked
package dev.pawl.internal.call;

import org.jspecify.annotations.NullMarked;
