/** The bridge to the native engine. */
@NullMarked
package dev.pawl.internal.jni;

import org.jspecify.annotations.NullMarked;
