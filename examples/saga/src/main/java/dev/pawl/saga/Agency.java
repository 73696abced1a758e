package dev.pawl.saga;

import java.io.IOException;

/** The service that holds bookings. Repeating either request does no harm. */
public interface Agency {
    /** Books one part of a trip, unless that part is booked or has been released. */
    void book(String trip, String part, String city) throws IOException, SoldOutException;

    /** Releases a part if it is booked, and ignores a booking for it that arrives later. */
    void release(String trip, String part) throws IOException;

    /** A booking was refused, and asking again would not help. */
    final class SoldOutException extends Exception {
        private static final long serialVersionUID = 1L;

        public SoldOutException(String part, String city) {
            super("There is no " + part + " left in " + city);
        }
    }
}
