package dev.pawl.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.Codec;
import java.lang.reflect.Type;

/** For programs whose values are all strings. Loading Jackson would double the time that a child takes to start. */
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
