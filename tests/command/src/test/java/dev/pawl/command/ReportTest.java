package dev.pawl.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;
import dev.pawl.DurableCallable;
import dev.pawl.DurableFuture;
import dev.pawl.DurableRuntime;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ReportTest {
    private static Browser browser;

    private Pawl pawl;

    @BeforeAll
    static void startBrowser() {
        browser = new Browser();
    }

    @AfterAll
    static void stopBrowser() {
        browser.close();
    }

    @BeforeEach
    void chooseDirectory(@TempDir Path directory) {
        pawl = new Pawl(directory);
    }

    /** Also takes the README's picture. */
    @Test
    void unknownCallComesFirstAndTimelineShowsRetriesTheCrashAndTheWait() throws Exception {
        Refunds.write(pawl.journal());

        openReport();

        assertThat(browser.find("h2").getText()).contains("refund-18", "1 unknown call");
        assertThat(browser.find("details[open] dl").getText())
                .contains(pawl.run("unknown").at("/calls/0/idempotency_key").asText());

        browser.choose("refund-17");
        assertThat(browser.count(".track .bar.failed")).isEqualTo(2);
        for (String sign : List.of("bar.waiting", "bar.unanswered", "bar.reconciling", "mark.failed")) {
            assertThat(browser.count(".track ." + sign)).as(sign).isOne();
        }
        browser.savePicture(Path.of(System.getProperty("pawl.test.picture")));
    }

    @Test
    void storedTextStaysText() throws Exception {
        String markup = "</script><img src=x onerror=alert(1)>";
        Action<String, String> echo = Action.of(markup, String.class, String.class, (ctx, input) -> {
            return ctx.durableExecute(DurableCallable.of(markup + "\u202E", String.class, () -> input));
        });
        try (DurableRuntime runtime = DurableRuntime.open(pawl.journal(), echo)) {
            runtime.submit(echo, markup, markup).get();
        }

        openReport();

        assertThat(browser.find("h2").getText()).startsWith(markup + " / " + markup);
        assertThat(browser.texts("summary .clipped")).containsExactly(markup + "\\u{202e}");
        assertThat(browser.count("img")).isZero();
    }

    @Test
    void largeJournalIsShownAPageAtATimeAndCanBeSearched() throws Exception {
        Action<Integer, Integer> wide = Action.of("wide", Integer.class, Integer.class, (ctx, count) -> {
            List<DurableFuture<Integer>> calls = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                calls.add(ctx.durableExecuteAsync(DurableCallable.of("call-" + i, Integer.class, () -> 1)));
            }
            return ctx.gather(calls).await().size();
        });
        try (DurableRuntime runtime = DurableRuntime.open(pawl.journal(), wide)) {
            var unused = runtime.submit(wide, "oldest", 10_000);
            for (int i = 0; i < 2_000; i++) {
                unused = runtime.submit(wide, "small-" + i, 1);
            }
            runtime.result(wide, "oldest").get();
        }

        openReport();

        assertThat(browser.count("#actions a")).isEqualTo(100);
        browser.find("#search").sendKeys("oldest");
        browser.choose("oldest");
        assertThat(browser.count("details")).isEqualTo(100);
        browser.find(".tools input[type=search]").sendKeys("call-9999");
        assertThat(browser.texts("summary .clipped")).containsExactly("call-9999");
    }

    private void openReport() throws Exception {
        pawl.run("report", "report.html");
        browser.open(pawl.directory().resolve("report.html"));
        browser.find("h2");
    }
}
