package dev.pawl.agent;

import static org.assertj.core.api.Assertions.assertThat;

import com.openai.core.http.Headers;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetryAfterTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "120 | PT2M",
                "Wed, 21 Oct 2015 07:28:30 GMT | PT30S",
                "Wed, 21 Oct 2015 07:00:00 GMT | PT0S",
                "-1 |",
                "soon |",
                "99999999999999999999 |"
            })
    void secondsAndDatesAreReadAndTheRestIsIgnored(String value, Duration expected) {
        Headers headers = Headers.builder().put("retry-after", value).build();

        assertThat(RetryAfter.of(headers, Instant.parse("2015-10-21T07:28:00Z")))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
