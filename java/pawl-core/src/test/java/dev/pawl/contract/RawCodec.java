package dev.pawl.contract;

import dev.pawl.Codec;
import java.lang.reflect.Type;

/** Stores byte arrays as they are, so that a test knows the encoded size exactly. */
final class RawCodec implements Codec {
    @Override
    public byte[] encode(Object value, Type type) {
        return (byte[]) value;
    }

    @Override
    public Object decode(byte[] bytes, Type type) {
        return bytes;
    }
}
