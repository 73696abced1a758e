package dev.pawl.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.pawl.Action;
import dev.pawl.CallInfo;
import dev.pawl.DurableCallable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** The first example of the manual. */
class ManualTest {
    @TestFactory
    Stream<DynamicTest> chargesOnce() {
        return CrashTest.inProcess(ledger -> checkout(ledger), "42.00")
                .cases(run -> assertEquals(1, run.ledger().count("charge")));
    }

    static Action<String, String> checkout(Ledger bank) {
        return Action.of("checkout", String.class, String.class, (ctx, amount) -> {
            return ctx.durableExecute(DurableCallable.of("pay", String.class, () -> {
                return bank.recordOnce("charge", CallInfo.current().idempotencyKey(), amount);
            }));
        });
    }

    @Test
    void manualShowsThisCode() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("pawl.test.manual")));
        int start = manual.indexOf("```java\n") + "```java\n".length();
        String example = manual.substring(start, manual.indexOf("```", start));

        assertThat(Files.readString(Path.of("src/test/java/dev/pawl/junit/ManualTest.java")))
                .containsIgnoringWhitespaces(example);
    }
}
