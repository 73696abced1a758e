/** The native engine's handle, settings and answers. */
@NullMarked
package dev.pawl.internal.engine;

import org.jspecify.annotations.NullMarked;
