package dev.pawl.internal.value.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.pawl.internal.check.Ids;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON as maps, lists, strings, booleans, nulls and {@link Numeral}s. Unlike Jackson's trees, it rounds no number. */
public final class Json {
    public static final int MAX_DEPTH = 1_000;
    private static final int EXCERPT = 200;

    private final JsonFactory factory = new SharedBuffers(settings());

    public static JsonFactory newFactory() {
        return settings().build();
    }

    /** Pawl's own limit on values applies. Jackson's would refuse to read what it has just written. */
    private static JsonFactoryBuilder settings() {
        StreamReadConstraints.Builder limits = StreamReadConstraints.builder()
                .maxStringLength(Integer.MAX_VALUE)
                .maxNumberLength(Integer.MAX_VALUE);
        try {
            limits.getClass().getMethod("maxNameLength", int.class).invoke(limits, Integer.MAX_VALUE);
        } catch (NoSuchMethodException expected) {
            // Before 2.16, a map's keys have no limit.
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Jackson's limit on names cannot be lifted", e);
        }
        return new JsonFactoryBuilder()
                .streamReadConstraints(limits.build())
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW);
    }

    public byte[] toBytes(@Nullable Object json) throws IOException {
        try (ByteArrayBuilder bytes = new ByteArrayBuilder()) {
            try (JsonGenerator out = factory.createGenerator(bytes)) {
                write(json, out);
            }
            return bytes.toByteArray();
        }
    }

    @Nullable
    public Object parse(byte[] bytes) throws IOException {
        try (JsonParser in = parser(bytes)) {
            if (in.nextToken() == null) {
                throw new JsonParseException(in, "It is empty");
            }
            Object json = read(in);
            if (in.nextToken() != null) {
                throw new JsonParseException(in, "It has more than one value");
            }
            return json;
        } catch (IOException e) {
            throw new ValueException("it is not well-formed JSON. Read it with the codec that wrote it", e);
        }
    }

    /** Not Jackson's parser of bytes: its versions differ over escaped surrogates in a key. */
    private JsonParser parser(byte[] bytes) throws IOException {
        CharBuffer text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
        return factory.createParser(text.array(), 0, text.limit());
    }

    /** Reads the value that begins at the current token. */
    public static @Nullable Object read(JsonParser in) throws IOException {
        switch (in.currentToken()) {
            case START_OBJECT:
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                while (in.nextToken() == JsonToken.FIELD_NAME) {
                    String name = in.currentName();
                    if (members.containsKey(name)) {
                        throw new JsonParseException(in, "The key " + Ids.quote(name) + " comes twice");
                    }
                    in.nextToken();
                    members.put(name, read(in));
                }
                return members;
            case START_ARRAY:
                List<@Nullable Object> elements = new ArrayList<>();
                while (in.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(read(in));
                }
                return elements;
            case VALUE_NUMBER_INT:
            case VALUE_NUMBER_FLOAT:
                return new Numeral(in.getText());
            case VALUE_TRUE:
            case VALUE_FALSE:
                return in.getBooleanValue();
            case VALUE_NULL:
                return null;
            default:
                return in.getText();
        }
    }

    public static void write(@Nullable Object json, JsonGenerator out) throws IOException {
        write(json, out, 0);
    }

    private static void write(@Nullable Object json, JsonGenerator out, int depth) throws IOException {
        if (json == null) {
            out.writeNull();
        } else if (json instanceof String) {
            out.writeString((String) json);
        } else if (json instanceof Numeral) {
            out.writeNumber(json.toString());
        } else if (json instanceof Boolean) {
            out.writeBoolean((Boolean) json);
        } else if (depth == MAX_DEPTH) {
            throw tooDeep(null);
        } else if (json instanceof List) {
            out.writeStartArray();
            for (Object element : (List<?>) json) {
                write(element, out, depth + 1);
            }
            out.writeEndArray();
        } else {
            out.writeStartObject();
            for (Map.Entry<String, @Nullable Object> member : members(json).entrySet()) {
                out.writeFieldName(member.getKey());
                write(member.getValue(), out, depth + 1);
            }
            out.writeEndObject();
        }
    }

    public static ValueException tooDeep(@Nullable Throwable cause) {
        return new ValueException("it is nested too deeply. Hold a long chain of objects in a list", cause);
    }

    @SuppressWarnings("unchecked") // Every map in a tree is of this type.
    public static Map<String, @Nullable Object> members(Object json) {
        return (Map<String, @Nullable Object>) json;
    }

    /** Says what kind of value it is, without giving it away. */
    public static String describe(@Nullable Object json) {
        if (json == null) {
            return "null";
        }
        if (json instanceof String || json instanceof Numeral) {
            return json instanceof String ? "this text" : "this number";
        }
        return json instanceof Boolean ? "a boolean" : json instanceof List ? "this array" : "this object";
    }

    static String excerpt(@Nullable Object json) {
        if (json instanceof String) {
            return Ids.quote((String) json);
        }
        String text = json instanceof Numeral || json instanceof Boolean ? json.toString() : describe(json);
        return text.substring(0, Math.min(text.length(), EXCERPT));
    }
}
