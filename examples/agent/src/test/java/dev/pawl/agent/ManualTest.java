package dev.pawl.agent;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualTest {
    @Test
    void everyJavaSnippetIsAnExcerptOfTheExample() throws IOException {
        StringBuilder sources = new StringBuilder();
        try (Stream<Path> files = Files.walk(Path.of("src"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.append(unindented(Files.readString(file)));
            }
        }
        List<String> snippets = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of(System.getProperty("pawl.manual"))))
                .results()
                .map(match -> unindented(match.group(1)))
                .toList();

        assertThat(snippets).isNotEmpty();
        assertThat(snippets).filteredOn(snippet -> sources.indexOf(snippet) < 0).isEmpty();
    }

    private static String unindented(String code) {
        return code.lines().map(String::strip).collect(joining("\n"));
    }
}
