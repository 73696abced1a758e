/** A trip whose bookings are released if it fails or is cancelled. Start reading at {@link dev.pawl.saga.BookTrip}. */
@NullMarked
package dev.pawl.saga;

import org.jspecify.annotations.NullMarked;
