package dev.pawl.demo.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.demo.Order;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OrderFileTest {
    private static final String FIRST = "{\"id\": \"thé\", \"amount\": 19.99, \"item\": \"Tea\"}";
    private static final String SECOND = "{\"id\": 2, \"amount\": 100}";
    private static final List<Order> BOTH = List.of(new Order("thé", 1999), new Order("2", 10_000));

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", "\n\n \t\r\n", "\n\uFEFF"})
    void lineEndingsAndBlankLinesDoNotMatter(String separator) throws Exception {
        assertThat(parse(FIRST + separator + SECOND)).isEqualTo(BOTH);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void byteOrderMarkNamesTheEncoding(Charset charset) throws Exception {
        byte[] content = ("\uFEFF" + FIRST + "\r\n" + SECOND + "\r\n").getBytes(charset);

        assertThat(OrderFile.parse("file", content)).isEqualTo(BOTH);
    }

    @Test
    void repeatedOrderCountsOnce() throws Exception {
        assertThat(parse(FIRST + "\n" + SECOND + "\n" + FIRST)).isEqualTo(BOTH);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {"id": "a", "amount": 1                | bad JSON
        {"id": "a", "amount": 1} {}            | bad JSON
        {"id": "a", "amount": 1, "amount": 2}  | bad JSON
        [{"id": "a", "amount": 1}]             | must be one order
        {"amount": 1}                          | "id" is missing
        {"id": "a", "amount": null}            | "amount" is missing
        {"id": " ", "amount": 1}               | "id" must be
        {"id": "\\ud800", "amount": 1}         | "id" must be
        {"id": "a", "amount": "1"}             | "amount" must be
        {"id": "a", "amount": -1}              | "amount" must be
        {"id": "a", "amount": 1.234}           | "amount" must be
        {"id": "a", "amount": 1e30}            | "amount" must be
        {"id": "thé", "amount": 1}             | also on line 1
        """)
    void badLineIsReportedWithItsNumber(String line, String problem) {
        assertThatThrownBy(() -> parse(FIRST + "\r\n\r\n" + line))
                .hasMessageStartingWith("file, line 3: ")
                .hasMessageContaining(problem);
    }

    @Test
    void otherEncodingIsRefusedNotMisread() {
        assertThatThrownBy(() -> OrderFile.parse("file", (SECOND + "\n" + FIRST).getBytes(ISO_8859_1)))
                .hasMessageStartingWith("file, line 2: this is not UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "\uFEFF\r\n\r\n"})
    void fileWithoutOrdersIsRefused(String content) {
        assertThatThrownBy(() -> parse(content)).hasMessageStartingWith("file has no orders");
    }

    @Test
    void missingFileIsNamed(@TempDir Path directory) {
        Path file = directory.resolve("absent.jsonl");

        assertThatThrownBy(() -> OrderFile.read(file)).hasMessage(file + ": no such file");
    }

    private static List<Order> parse(String content) throws OrderFileException {
        return OrderFile.parse("file", content.getBytes(UTF_8));
    }
}
