package dev.pawl.internal.value.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.util.stream.Stream;

/**
 * A factory whose threads share a few sets of buffers. Jackson would keep 16 KB for each of thousands of workers, and
 * make them anew for each virtual thread. A set is thread-safe: whoever finds a buffer taken makes another.
 */
final class SharedBuffers extends JsonFactory {
    private static final long serialVersionUID = 1L;
    private static final BufferRecycler[] SETS = Stream.generate(BufferRecycler::new)
            .limit(4L * Runtime.getRuntime().availableProcessors())
            .toArray(BufferRecycler[]::new);

    SharedBuffers(JsonFactoryBuilder settings) {
        super(settings);
    }

    @Override
    public BufferRecycler _getBufferRecycler() {
        return SETS[Math.floorMod(System.identityHashCode(Thread.currentThread()), SETS.length)];
    }
}
