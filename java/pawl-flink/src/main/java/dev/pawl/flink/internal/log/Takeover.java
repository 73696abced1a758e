package dev.pawl.flink.internal.log;

import dev.pawl.JournalException;
import dev.pawl.flink.PawlOptions;
import dev.pawl.internal.suspend.Fibers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads what earlier writers logged since the restored snapshot, and seals it. The new marker must be there already. */
final class Takeover {
    private static final Logger LOG = LoggerFactory.getLogger(Takeover.class);
    /** An object store answers many requests at once as fast as one. */
    private static final int PARALLEL_READS = 8;

    private final LogFiles files;
    private final Writer self;
    private final List<Cut> cuts;
    private final Set<Writer> sealed;
    private final Set<Writer> newestFirst = new TreeSet<>(Comparator.reverseOrder());
    private final Map<Writer, Long> floors;
    private final Map<Writer, @Nullable Seal> seals = new HashMap<>();
    /** Listed once each: a writer that is not quite dead must not look different to two key groups. */
    private final Map<Writer, List<Segment>> segments = new HashMap<>();

    Takeover(LogFiles files, Writer self, List<Cut> cuts) throws IOException {
        this.files = files;
        this.self = self;
        this.cuts = cuts;
        sealed = new HashSet<>(files.sealed());
        newestFirst.addAll(sealed);
        // These too, so that a writer whose seal is lost is not passed over with its segments.
        files.markers().stream().filter(writer -> writer.compareTo(self) < 0).forEach(newestFirst::add);
        floors = files.highestFloors();
    }

    void run(Importer importer) throws IOException, InterruptedException {
        Seal seal = new Seal();
        int first = self.firstGroup;
        while (first <= self.lastGroup) {
            Cut cut = cutOf(first);
            List<Point> history = historyOf(first, cut);
            int last = first;
            while (last < self.lastGroup && hasSamePast(last + 1, cut, history)) {
                last++;
            }
            replay(history, cut == null ? Point.ORIGIN : cut.point, first, last, importer);
            seal.add(first, history);
            first = last + 1;
        }
        files.writeSeal(self, seal);
    }

    private boolean hasSamePast(int group, @Nullable Cut cut, List<Point> history) throws IOException {
        return (cut == null ? cutOf(group) == null : cut.point.writer.owns(group))
                && historyOf(group, cut).equals(history);
    }

    private @Nullable Cut cutOf(int group) {
        return cuts.stream()
                .filter(cut -> cut.point.writer.owns(group))
                .findAny()
                .orElse(null);
    }

    /** Returns the writers of a key group, oldest first, each with the end of its part. */
    private List<Point> historyOf(int group, @Nullable Cut cut) throws IOException {
        for (Writer writer : newestFirst) {
            Seal seal = writer.owns(group) ? sealOf(writer) : null;
            if (seal != null) {
                List<Segment> written = segmentsOf(writer);
                List<Point> history = floors.containsKey(writer) ? new ArrayList<>() : seal.history(group);
                long end = written.isEmpty() ? 0 : written.get(written.size() - 1).to;
                history.add(new Point(writer, Math.max(end, floors.getOrDefault(writer, 0L))));
                return history;
            }
        }
        if (cut != null && cut.needsItsLog() && cut.log.equals(files.toString())) {
            throw new JournalException("The shared log " + files + " is missing, so the calls made since the restored"
                    + " checkpoint are not known. Put it where every TaskManager sees it; or, to accept that they run"
                    + " again, set " + PawlOptions.JOURNAL_ID.key() + " to a new value.");
        }
        return List.of(cut == null ? Point.ORIGIN : cut.point);
    }

    private @Nullable Seal sealOf(Writer writer) throws IOException {
        if (!seals.containsKey(writer)) {
            Seal seal = sealed.contains(writer) ? files.readSeal(writer) : null;
            if (seal == null
                    && (floors.containsKey(writer) || !segmentsOf(writer).isEmpty())) {
                throw damaged("the seal of " + writer + " is missing or fails its checksum");
            }
            seals.put(writer, seal);
        }
        return seals.get(writer);
    }

    /** Only a last segment can be unfinished. It was never acknowledged, so no call has started on its word. */
    private List<Segment> segmentsOf(Writer writer) throws IOException {
        List<Segment> listed = segments.get(writer);
        if (listed == null) {
            listed = files.segments(writer);
            // Again, since its clean-up may still be running: a floor is written before the segments under it go.
            files.highestFloors().forEach((owner, floor) -> floors.merge(owner, floor, Math::max));
            Segment last = listed.isEmpty() ? null : listed.get(listed.size() - 1);
            if (last != null
                    && last.to > floors.getOrDefault(writer, 0L)
                    && files.readSegment(writer, last).length < last.length) {
                LOG.info("Dropping the unfinished segment {} of {} in {}", last, writer, files);
                listed.remove(listed.size() - 1);
            }
            segments.put(writer, listed);
        }
        return listed;
    }

    private void replay(List<Point> history, Point start, int firstGroup, int lastGroup, Importer importer)
            throws IOException, InterruptedException {
        boolean reached = false;
        for (Point end : history) {
            boolean isStart = end.writer.equals(start.writer);
            reached |= isStart;
            long from = isStart ? start.position : 0;
            if (reached && from < end.position) {
                if (from < floors.getOrDefault(end.writer, 0L)) {
                    throw outOfReach();
                }
                read(
                        end.writer,
                        between(end.writer, from, end.position),
                        bytes -> importer.apply(bytes, from, firstGroup, lastGroup));
            }
        }
        if (!reached) {
            throw outOfReach();
        }
    }

    private List<Segment> between(Writer writer, long from, long to) throws IOException {
        List<Segment> needed = new ArrayList<>();
        long next = from;
        for (Segment segment : segmentsOf(writer)) {
            if (segment.from <= next && next < segment.to && next < to) {
                needed.add(segment);
                next = segment.to;
            }
        }
        if (next < to) {
            throw damaged("the segment of " + writer + " at position " + next + " is missing");
        }
        return needed;
    }

    private void read(Writer writer, List<Segment> needed, Consumer<byte[]> inOrder)
            throws IOException, InterruptedException {
        ExecutorService readers =
                Executors.newFixedThreadPool(PARALLEL_READS, work -> Fibers.daemon("pawl-restore", work));
        try {
            Deque<Future<byte[]>> reads = new ArrayDeque<>();
            Iterator<Segment> unread = needed.iterator();
            for (Segment segment : needed) {
                while (reads.size() < PARALLEL_READS && unread.hasNext()) {
                    Segment ahead = unread.next();
                    reads.add(readers.submit(() -> files.readSegment(writer, ahead)));
                }
                try {
                    inOrder.accept(reads.remove().get());
                } catch (IllegalArgumentException e) {
                    throw damaged("the segment " + segment + " of " + writer + " cannot be read: " + e.getMessage());
                }
            }
        } catch (ExecutionException e) {
            throw new IOException("A segment of " + writer + " in " + files + " cannot be read", e.getCause());
        } finally {
            readers.shutdownNow();
        }
    }

    private JournalException damaged(String detail) {
        return new JournalException("The shared log " + files + " is damaged: " + detail + ". Restore the file; or, to"
                + " accept that the calls since the restored state run again, set " + PawlOptions.JOURNAL_ID.key()
                + " to a new value.");
    }

    private JournalException outOfReach() {
        return new JournalException("The shared log " + files + " no longer reaches back to "
                + (cuts.isEmpty() ? "the start of the job that wrote it" : "the restored state")
                + ", so calls that were made since are not known. Restore that job's latest checkpoint; or, to accept"
                + " that they run again, set " + PawlOptions.JOURNAL_ID.key() + " to a new value.");
    }
}
