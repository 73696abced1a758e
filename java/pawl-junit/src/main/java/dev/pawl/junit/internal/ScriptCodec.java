package dev.pawl.junit.internal;

import dev.pawl.Codec;
import dev.pawl.internal.codec.JacksonCodec;
import dev.pawl.internal.codec.Values;
import dev.pawl.junit.ActionFactory;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The test's codec, which also lets through a signal that a script holds as bytes. */
final class ScriptCodec implements Codec {
    final Values values = new Values(this, Integer.MAX_VALUE);

    private final Codec codec;

    ScriptCodec(ActionFactory<?, ?> factory) {
        Codec own = factory.codec();
        codec = own == null ? new JacksonCodec() : own;
    }

    /** Returns a value that encodes to {@code recorded}, which is in the form of {@link Values}. */
    static @Nullable Object encodingTo(byte[] recorded) {
        return recorded.length == 0 ? null : new Encoded(Arrays.copyOfRange(recorded, 1, recorded.length));
    }

    @Override
    public byte[] encode(Object value, Type type) throws Exception {
        return value instanceof Encoded ? ((Encoded) value).bytes : codec.encode(value, type);
    }

    @Override
    public @Nullable Object decode(byte[] bytes, Type type) throws Exception {
        return codec.decode(bytes, type);
    }

    @Override
    public boolean sameValue(byte[] first, byte[] second, Type type) throws Exception {
        return codec.sameValue(first, second, type);
    }

    private static final class Encoded {
        final byte[] bytes;

        Encoded(byte[] bytes) {
            this.bytes = bytes;
        }
    }
}
