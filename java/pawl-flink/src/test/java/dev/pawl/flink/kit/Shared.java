package dev.pawl.flink.kit;

import java.io.Serializable;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** An object that a job gets by reference, so that it outlives the job's failures as the outside world does. */
public abstract class Shared implements Serializable {
    private static final Map<UUID, Shared> SENT = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();

    protected final Object writeReplace() {
        SENT.put(id, this);
        return new Reference(id);
    }

    private static final class Reference implements Serializable {
        private final UUID id;

        Reference(UUID id) {
            this.id = id;
        }

        private Object readResolve() {
            return Objects.requireNonNull(SENT.get(id));
        }
    }
}
