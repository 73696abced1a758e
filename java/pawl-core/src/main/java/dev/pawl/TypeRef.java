package dev.pawl;

import dev.pawl.internal.codec.Types;
import java.io.Serializable;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A generic type, accepted wherever a {@code Class} is: {@code new TypeRef<List<Quote>>() {}}.
 *
 * @param <T> the type
 */
public class TypeRef<T extends @Nullable Object> implements Serializable {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // Types.resolve returns only serializable types.
    private final Type type;

    /**
     * Captures the type argument of an anonymous subclass.
     *
     * @throws IllegalArgumentException if it is missing or holds a type variable, which is erased at run time
     */
    protected TypeRef() {
        Type parent = getClass().getGenericSuperclass();
        if (!(parent instanceof ParameterizedType) || ((ParameterizedType) parent).getRawType() != TypeRef.class) {
            throw new IllegalArgumentException("Name the type, as in: new TypeRef<List<Quote>>() {}");
        }
        type = Types.resolve(((ParameterizedType) parent).getActualTypeArguments()[0]);
    }

    private TypeRef(Type type) {
        this.type = type;
    }

    /** Returns a reference to a plain class. */
    public static <T extends @Nullable Object> TypeRef<T> of(Class<T> type) {
        return new TypeRef<>(Objects.requireNonNull(type, "type"));
    }

    /** Returns a reference to a type that was built at run time. The caller answers for it being {@code T}. */
    public static <T extends @Nullable Object> TypeRef<T> ofType(Type type) {
        return new TypeRef<>(Types.resolve(type));
    }

    /** Returns the type with its arguments. */
    public final Type type() {
        return type;
    }

    /** Drops the anonymous subclass, whose enclosing object need not be serializable. */
    protected final Object writeReplace() {
        return new TypeRef<T>(type);
    }

    @Override
    public final String toString() {
        return type.getTypeName();
    }
}
