package dev.pawl.saga;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.ActionCancelledException;
import dev.pawl.junit.CrashTest;
import dev.pawl.junit.Ledger;
import dev.pawl.junit.Recovery;
import dev.pawl.saga.Agency.SoldOutException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class BookTripTest {
    @TestFactory
    Stream<DynamicTest> confirmedTripKeepsItsBookings() {
        return trip("Lisbon").signal(BookTrip.CONFIRMATION, "Ada").cases(run -> {
            assertThat(run.result()).isEqualTo("Ada goes to Lisbon");
            assertBookings(run, BookTrip.PARTS, List.of());
        });
    }

    @TestFactory
    Stream<DynamicTest> soldOutTripIsReleasedInReverse() {
        return trip("Venice")
                .expectFailure(SoldOutException.class)
                .cases(run -> assertBookings(run, List.of("flight", "hotel"), List.of("car", "hotel", "flight")));
    }

    @TestFactory
    Stream<DynamicTest> cancellationDuringABookingReleasesThatOneToo() {
        return trip("Oslo")
                .cancelAt("book-hotel")
                .expectFailure(ActionCancelledException.class)
                .cases(run -> {
                    assertThat(run.ledger().values("booked")).isSubsetOf("flight", "hotel");
                    assertThat(run.ledger().values("released")).containsExactly("hotel", "flight");
                });
    }

    @TestFactory
    Stream<DynamicTest> cancellationDuringCompensationDoesNotStopIt() {
        return trip("Venice")
                .cancelAt("release-hotel")
                .expectFailure(SoldOutException.class)
                .points(point -> point.contains("release-hotel") || point.contains("cancel"))
                .cases(run -> assertBookings(run, List.of("flight", "hotel"), List.of("car", "hotel", "flight")));
    }

    private static CrashTest<String> trip(String city) {
        return CrashTest.inProcess(ledger -> BookTrip.action(new FakeAgency(ledger)), city);
    }

    private static void assertBookings(Recovery<String> run, List<String> booked, List<String> released) {
        assertThat(run.ledger().values("booked")).isEqualTo(booked);
        assertThat(run.ledger().values("released")).isEqualTo(released);
    }

    private record FakeAgency(Ledger ledger) implements Agency {
        @Override
        public void book(String trip, String part, String city) throws SoldOutException {
            if (part.equals("car") && city.equals("Venice")) {
                throw new SoldOutException(part, city);
            }
            ledger.recordOnce("booked", trip + "/" + part, part);
        }

        @Override
        public void release(String trip, String part) {
            ledger.recordOnce("released", trip + "/" + part, part);
        }
    }
}
