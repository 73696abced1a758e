package dev.pawl.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The README, or a page under {@code docs}. */
record Page(Path file, String text) {
    static final Path CHECKOUT = Path.of(System.getProperty("pawl.test.checkout"));

    static Page read(String name) throws IOException {
        Path file = CHECKOUT.resolve(name).normalize();
        return new Page(file, Files.readString(file));
    }

    static List<Page> all() throws IOException {
        List<Page> pages = new ArrayList<>(List.of(read("README.md")));
        try (Stream<Path> files = Files.list(CHECKOUT.resolve("docs"))) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().endsWith(".md")) {
                    pages.add(read(file.toString()));
                }
            }
        }
        return pages;
    }

    /** Returns the first group of each match. */
    List<String> find(String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    @Override
    public String toString() {
        return CHECKOUT.relativize(file).toString();
    }
}
