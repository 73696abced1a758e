package dev.pawl.junit.internal;

import dev.pawl.internal.codec.Throwables;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How the last life of a case ended, in a form that can leave its JVM. */
@SuppressWarnings("serial") // The collections are serializable ones.
final class Ending implements Serializable {
    private static final long serialVersionUID = 1L;

    final Kind kind;
    /** The result, or an exception; empty for a problem without one. */
    final byte[] bytes;
    /** Why the action did not end. */
    final String problem;

    Map<String, String> journal = Map.of();
    List<String> unknownCalls = List.of();

    private Ending(Kind kind, byte[] bytes, String problem) {
        this.kind = kind;
        this.bytes = bytes;
        this.problem = problem;
    }

    static Ending result(byte[] value) {
        return new Ending(Kind.RESULT, value, "");
    }

    static Ending failure(Throwable failure) {
        return new Ending(Kind.FAILURE, Throwables.encode(failure, Integer.MAX_VALUE), "");
    }

    static Ending unfinished(String problem) {
        return new Ending(Kind.UNFINISHED, new byte[0], problem);
    }

    static Ending unfinished(String problem, Throwable cause) {
        return new Ending(Kind.UNFINISHED, Throwables.encode(cause, Integer.MAX_VALUE), problem + ": " + cause);
    }

    @Nullable
    Exception exception(ClassLoader loader) {
        return kind == Kind.RESULT || bytes.length == 0 ? null : Throwables.decode(bytes, loader);
    }

    enum Kind {
        RESULT,
        FAILURE,
        UNFINISHED
    }
}
