package dev.pawl.agent;

import com.openai.core.http.Headers;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Reads HTTP's {@code Retry-After}, which is a number of seconds or a date. */
final class RetryAfter {
    private RetryAfter() {}

    /** Returns nothing for a header that is absent or unreadable, so that the policy's own back-off applies. */
    static Optional<Duration> of(Headers headers, Instant now) {
        return headers.values("Retry-After").stream().findFirst().flatMap(value -> parse(value.strip(), now));
    }

    private static Optional<Duration> parse(String value, Instant now) {
        if (value.matches("[0-9]{1,9}")) {
            return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
        }
        try {
            Instant date = DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from);
            return Optional.of(date.isAfter(now) ? Duration.between(now, date) : Duration.ZERO);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
