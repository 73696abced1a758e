package dev.pawl.agent.stage;

import dev.pawl.agent.OpenAiModel;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The command line. Without a base URL, the model is scripted. */
record Options(
        @Nullable URI baseUrl, String model, @Nullable Path keep, boolean forget) {
    static final String USAGE = """
        Usage: ./dev example agent [--base-url URL --model NAME] [--keep DIRECTORY] [--forget]
          --base-url URL    An OpenAI-compatible endpoint, such as http://127.0.0.1:8080/v1. Default: a script
          --model NAME      The model to ask there. If it needs a key, put that in %s
          --keep DIRECTORY  Leave the job's files in this new directory
          --forget          Restart with an empty journal, to see what would be repeated\
        """.formatted(OpenAiModel.KEY_VARIABLE);

    /** Throws IllegalArgumentException. Its message quotes no argument, since a mistaken one may be a key. */
    static Options parse(List<String> arguments) {
        URI baseUrl = null;
        String model = null;
        Path keep = null;
        boolean forget = false;
        Deque<String> rest = new ArrayDeque<>(arguments);
        while (!rest.isEmpty()) {
            String option = rest.remove();
            switch (option) {
                case "--base-url" -> baseUrl = url(valueOf(option, rest));
                case "--model" -> model = valueOf(option, rest);
                case "--keep" -> keep = Path.of(valueOf(option, rest)).toAbsolutePath();
                case "--forget" -> forget = true;
                default ->
                    throw new IllegalArgumentException(
                            "Argument " + (arguments.size() - rest.size()) + " is not an option.");
            }
        }
        if ((baseUrl == null) != (model == null)) {
            throw new IllegalArgumentException("Give both --base-url and --model, or neither.");
        }
        if (keep != null && Files.exists(keep)) {
            throw new IllegalArgumentException("--keep needs a directory that does not exist yet.");
        }
        return new Options(baseUrl, model == null ? "scripted" : model, keep, forget);
    }

    private static String valueOf(String option, Deque<String> rest) {
        String value = rest.poll();
        if (value == null || value.isBlank() || value.startsWith("--")) {
            throw new IllegalArgumentException(option + " needs a value.");
        }
        return value;
    }

    private static URI url(String text) {
        String problem = "--base-url needs an http or https URL, without a password or a query.";
        try {
            URI url = new URI(text);
            if (!text.matches("https?://[^@?#]+") || url.getHost() == null || url.getPort() > 65_535) {
                throw new IllegalArgumentException(problem);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(problem);
        }
    }
}
