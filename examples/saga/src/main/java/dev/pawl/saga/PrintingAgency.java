package dev.pawl.saga;

import java.util.HashSet;
import java.util.Set;

/** An agency in memory that prints what it does. */
final class PrintingAgency implements Agency {
    static final String CITY_WITHOUT_CARS = "Venice";

    private final Set<Booking> held = new HashSet<>();
    private final Set<Booking> released = new HashSet<>();

    @Override
    public synchronized void book(String trip, String part, String city) throws SoldOutException {
        if (part.equals("car") && city.equals(CITY_WITHOUT_CARS)) {
            throw new SoldOutException(part, city);
        }
        Booking booking = new Booking(trip, part);
        if (!released.contains(booking) && held.add(booking)) {
            System.out.println("  booked the " + part);
        }
    }

    @Override
    public synchronized void release(String trip, String part) {
        Booking booking = new Booking(trip, part);
        released.add(booking);
        if (held.remove(booking)) {
            System.out.println("  released the " + part);
        }
    }

    synchronized long heldFor(String trip) {
        return held.stream().filter(booking -> booking.trip().equals(trip)).count();
    }

    private record Booking(String trip, String part) {}
}
