package dev.pawl.internal.codec;

import dev.pawl.Codec;
import dev.pawl.TypeRef;
import dev.pawl.UnrecordableResultException;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values as the journal holds them: nothing for null, and otherwise a marker byte and the codec's bytes. */
public final class Values {
    private static final byte PRESENT = 1;

    private final Codec codec;
    private final int maxBytes;

    public Values(Codec codec, int maxBytes) {
        this.codec = codec;
        this.maxBytes = maxBytes;
    }

    /** Encodes what a caller passed in, which is refused before anything happens if it cannot be recorded. */
    public byte[] encodeArgument(String what, @Nullable Object value, Type type) {
        try {
            return encode(value, type);
        } catch (Unrecordable e) {
            throw new IllegalArgumentException(what + " " + e.getMessage(), e.getCause());
        }
    }

    /** Encodes an argument that is also read back, since one that cannot be would stop its action for good. */
    public <T extends @Nullable Object> byte[] encodeReadable(String what, @Nullable T value, TypeRef<T> type) {
        byte[] bytes = encodeArgument(what, value, type.type());
        try {
            decode(bytes, type);
        } catch (Exception e) {
            throw new IllegalArgumentException(what + " can be encoded, but not read back as " + type, e);
        }
        return bytes;
    }

    /** A sender that names no type, which is {@code Object}, sends the value as its own class. */
    public byte[] encodeSignal(@Nullable Object value, Type type) {
        return encodeArgument(
                "The signal", value, value != null && type.equals(Object.class) ? value.getClass() : type);
    }

    /** Encodes what {@code source} returned. */
    public byte[] encodeResult(Object source, @Nullable Object value, Type type) {
        try {
            return encode(value, type);
        } catch (Unrecordable e) {
            throw new UnrecordableResultException("The result of " + source + " " + e.getMessage(), e.getCause());
        }
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The codec was asked for a T, and a recorded null is a valid one.
    public <T extends @Nullable Object> T decode(byte[] bytes, TypeRef<T> type) throws Exception {
        if (bytes.length == 0) {
            return null;
        }
        Object value = codec.decode(payload(bytes), type.type());
        Class<?> expected = Types.rawClass(type.type());
        return (T) (expected.isPrimitive() ? value : expected.cast(value));
    }

    public boolean same(byte[] first, byte[] second, Type type) throws Exception {
        if (first.length == 0 || second.length == 0) {
            return first.length == second.length;
        }
        return codec.sameValue(payload(first), payload(second), type);
    }

    private byte[] encode(@Nullable Object value, Type type) throws Unrecordable {
        if (value == null) {
            return new byte[0];
        }
        byte[] payload;
        try {
            payload = codec.encode(value, type);
        } catch (Exception | StackOverflowError e) { // A value that contains itself overflows many codecs.
            throw new Unrecordable("cannot be encoded as " + type.getTypeName(), e);
        }
        if (payload.length > maxBytes) {
            throw new Unrecordable(
                    "has " + payload.length + " bytes, which is over the limit of " + maxBytes
                            + ". Store it elsewhere and pass a reference, or raise maxValueBytes",
                    null);
        }
        return fromPayload(payload);
    }

    /** Returns the stored form of a codec's bytes. */
    public static byte[] fromPayload(byte[] payload) {
        byte[] bytes = new byte[payload.length + 1];
        bytes[0] = PRESENT;
        System.arraycopy(payload, 0, bytes, 1, payload.length);
        return bytes;
    }

    /** Returns the codec's bytes of a stored value that is not null. */
    public static byte[] payload(byte[] bytes) {
        return Arrays.copyOfRange(bytes, 1, bytes.length);
    }

    private static final class Unrecordable extends Exception {
        private static final long serialVersionUID = 1L;

        Unrecordable(String problem, @Nullable Throwable cause) {
            super(problem, cause);
        }
    }
}
