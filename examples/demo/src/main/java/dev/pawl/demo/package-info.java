/** The code that a user of Pawl would write. Start at {@link dev.pawl.demo.Checkout}. */
@NullMarked
package dev.pawl.demo;

import org.jspecify.annotations.NullMarked;
