package dev.pawl.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.Codec;
import java.lang.reflect.Type;

/** Every value here is a string, and starting Jackson would take much of a worker's short life. */
final class TextCodec implements Codec {
    @Override
    public byte[] encode(Object value, Type type) {
        return ((String) value).getBytes(UTF_8);
    }

    @Override
    public Object decode(byte[] bytes, Type type) {
        return new String(bytes, UTF_8);
    }
}
