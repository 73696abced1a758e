package dev.pawl.agent.stage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsTest {
    @Test
    void thereIsNoEndpointUnlessOneIsGiven() {
        assertThat(Options.parse(List.of()).baseUrl()).isNull();
        assertThat(Options.parse(List.of("--model", "small", "--base-url", "http://127.0.0.1:1/v1", "--forget")))
                .isEqualTo(new Options(URI.create("http://127.0.0.1:1/v1"), "small", null, true));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--model small",
                "--base-url http://127.0.0.1:1",
                "--model --forget",
                "--keep .",
                "--api-key=secret",
                "--model small --base-url secret",
                "--model small --base-url http://me:secret@127.0.0.1:1",
                "--model small --base-url http://127.0.0.1:1?key=secret",
                "--model small --base-url http://127.0.0.1:1/%secret"
            })
    void badArgumentsAreRefusedWithoutBeingQuoted(String line) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Options.parse(List.of(line.split(" "))))
                .withMessageNotContaining("secret");
    }
}
