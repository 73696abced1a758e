/** The outside world: an HTTP service that quotes and charges, and its client. It knows nothing of Pawl. */
@NullMarked
package dev.pawl.demo.shop;

import org.jspecify.annotations.NullMarked;
