package dev.pawl.internal.codec;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.LRUMap;
import com.fasterxml.jackson.databind.util.LookupCache;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import com.fasterxml.jackson.module.paramnames.ParameterNamesModule;
import dev.pawl.Codec;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The default codec, set up to lose nothing silently. It runs on the job's own Jackson, 2.15 or later. */
@SuppressWarnings("missing-explicit-ctor") // Exported only for Pawl's other jars.
public final class JacksonCodec implements Codec {
    private final ObjectMapper mapper = newMapper();
    private final JsonStructure structure = new JsonStructure(newMapper());
    private final Map<Type, ObjectWriter> writers = new ConcurrentHashMap<>();
    private final Map<Type, ObjectReader> readers = new ConcurrentHashMap<>();

    @Override
    public byte[] encode(Object value, Type type) throws IOException {
        // A subclass is written whole. If the declared class cannot read that, the action stops and nothing is lost.
        Type written = type instanceof Class ? value.getClass() : type;
        return writers.computeIfAbsent(written, key -> mapper.writerFor(mapper.constructType(key)))
                .writeValueAsBytes(value);
    }

    @Override
    public @Nullable Object decode(byte[] bytes, Type type) throws IOException {
        return readers.computeIfAbsent(type, key -> mapper.readerFor(mapper.constructType(key)))
                .readValue(bytes);
    }

    @Override
    public boolean sameValue(byte[] first, byte[] second, Type type) throws IOException {
        return structure.of(decode(first, type)).equals(structure.of(decode(second, type)));
    }

    private static ObjectMapper newMapper() {
        JacksonVersions.check();
        LookupCache<Object, JavaType> typeCache = new LRUMap<>(16, 200);
        return JsonMapper.builder(
                        JsonFactory.builder().streamReadConstraints(unlimited()).build())
                // The shared factory's cache would keep a finished job's classes alive.
                .typeFactory(TypeFactory.defaultInstance().withCache(typeCache))
                .addModules(new JavaTimeModule(), new Jdk8Module(), new ParameterNamesModule(), new PlainObjects())
                // State is what the fields hold, private ones too; a getter that only computes is not state.
                .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
                .enable(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build();
    }

    /** Pawl's own limit on values applies. Jackson's would refuse to read what it has just written. */
    private static StreamReadConstraints unlimited() {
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
        return limits.build();
    }
}
