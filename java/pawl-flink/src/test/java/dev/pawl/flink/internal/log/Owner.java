package dev.pawl.flink.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.JournalException;
import dev.pawl.flink.kit.WatchedStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A subtask as the log sees one. Its mutations are lines of "GROUP VALUE". */
final class Owner implements AutoCloseable {
    final SegmentLog log;
    /** What the takeover brought, in order. */
    final List<String> imported = new ArrayList<>();

    private final Path root;
    private final List<String> unwritten = new ArrayList<>();
    private long written;

    /** Writes the marker, and does not take over yet. Only a local log {@code appends}. */
    Owner(Path root, int firstGroup, int lastGroup, List<Cut> restored, int retained, boolean appends)
            throws IOException {
        this.root = root;
        var path = appends ? new org.apache.flink.core.fs.Path(root.toUri()) : WatchedStore.path(root);
        log = new SegmentLog(path, firstGroup, lastGroup, restored, retained);
    }

    static int groupOf(String mutation) {
        return Integer.parseInt(mutation.substring(0, mutation.indexOf(' ')));
    }

    Owner takeOver() throws Exception {
        log.takeOver((segment, from, firstGroup, lastGroup) -> {
            List<String> lines = new String(segment, UTF_8).lines().collect(Collectors.toList());
            lines.stream()
                    .skip(1 + Math.max(0, from - Long.parseLong(lines.get(0))))
                    .filter(line -> firstGroup <= groupOf(line) && groupOf(line) <= lastGroup)
                    .forEach(imported::add);
        });
        return this;
    }

    /** Makes a change that the next commit writes. */
    void change(String mutation) {
        unwritten.add(mutation);
    }

    List<String> unwritten() {
        return List.copyOf(unwritten);
    }

    void commit(String... mutations) throws IOException {
        unwritten.addAll(List.of(mutations));
        if (!unwritten.isEmpty()) {
            log.append(written, position(), segment(), 0);
            written = position();
            unwritten.clear();
        }
    }

    /** Leaves a commit that was cut off. Returns what finishes it. */
    Callable<Path> tear(String mutation) throws IOException {
        change(mutation);
        try {
            commit();
        } catch (JournalException fencedOrClosed) {
            // Both are noticed only after the write.
        }
        Path file;
        try (Stream<Path> files = Files.list(segments())) {
            file = files.max(Comparator.naturalOrder()).orElseThrow(() -> new NoSuchFileException("a segment"));
        }
        byte[] whole = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(whole, whole.length - 1));
        return () -> Files.write(file, whole);
    }

    private byte[] segment() {
        return (written + "\n" + String.join("\n", unwritten)).getBytes(UTF_8);
    }

    Cut cut(long checkpoint) {
        return Cut.decode(log.cut(checkpoint, position(), false).encode());
    }

    Cut savepoint() {
        return Cut.decode(log.cut(0, position(), true).encode());
    }

    Cut completeCheckpoint(long checkpoint) {
        Cut cut = cut(checkpoint);
        log.checkpointCompleted(checkpoint);
        return cut;
    }

    Path segments() {
        return root.resolve("segments").resolve(savepoint().stored.writer);
    }

    Path seal() {
        return root.resolve("seals").resolve(savepoint().stored.writer);
    }

    /** Also waits for the clean-up. */
    @Override
    public void close() {
        log.close();
    }

    private long position() {
        return written + unwritten.size();
    }
}
