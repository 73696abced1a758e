package dev.pawl.agent;

import com.openai.client.OpenAIClient;
import com.openai.client.okhttp.OpenAIOkHttpClient;
import com.openai.core.LogLevel;
import com.openai.errors.OpenAIException;
import com.openai.errors.OpenAIServiceException;
import dev.pawl.agent.Message.Reply;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** A model behind an OpenAI-compatible endpoint. */
public final class OpenAiModel implements Model {
    /** Not OPENAI_API_KEY, which would send a key that is meant for one provider to whichever endpoint is given. */
    public static final String KEY_VARIABLE = "AGENT_API_KEY";

    private final OpenAIClient client;
    private final String name;
    private final String key;

    OpenAiModel(URI baseUrl, String name, String key) {
        this.name = name;
        // The library insists on a key, although a local server needs none.
        this.key = key.isBlank() ? "no-key-given" : key.strip();
        client = OpenAIOkHttpClient.builder()
                .baseUrl(baseUrl.toString())
                .apiKey(this.key)
                // The library's retries would multiply Pawl's, and a crash would reset their count.
                .maxRetries(0)
                // Pawl's timeout interrupts a thread, which does not end a read on this client's socket.
                .timeout(Duration.ofMinutes(5))
                .logLevel(LogLevel.OFF)
                .build();
    }

    /** Call this where the action runs, so that the key is read there and travels nowhere. */
    public static Model withKeyFromEnvironment(URI baseUrl, String name) {
        return new OpenAiModel(baseUrl, name, Objects.requireNonNullElse(System.getenv(KEY_VARIABLE), ""));
    }

    /** Failures go to the journal, and endpoints quote keys in theirs. So none of the library's is kept as a cause. */
    @Override
    public Reply complete(List<Message> conversation, List<Tool> tools) throws IOException {
        try {
            return ChatFormat.reply(client.chat().completions().create(ChatFormat.request(name, conversation, tools)));
        } catch (OpenAIServiceException e) {
            int status = e.statusCode();
            if (status == 408 || status == 409 || status == 429 || status >= 500) {
                throw new UnavailableException(
                        withoutKey(e), RetryAfter.of(e.headers(), Instant.now()).orElse(null));
            }
            // A 401 may quote just a part of the key, which could not be found and removed.
            throw new IllegalStateException(
                    status == 401 ? "401: The endpoint wants another key in " + KEY_VARIABLE : withoutKey(e));
        } catch (OpenAIException e) {
            throw new UnavailableException(withoutKey(e), null);
        }
    }

    @Override
    public void close() {
        client.close();
    }

    private String withoutKey(OpenAIException failure) {
        String text = failure.getMessage() + (failure.getCause() == null ? "" : ": " + failure.getCause());
        return text.replace(key, "[key]");
    }
}
