/** Values and failures as bytes. */
@NullMarked
package dev.pawl.internal.codec;

import org.jspecify.annotations.NullMarked;
