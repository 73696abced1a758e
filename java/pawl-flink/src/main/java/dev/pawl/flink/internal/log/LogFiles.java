package dev.pawl.flink.internal.log;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The files of one shared log. Each is written once, whole; nothing is appended to or renamed.
 *
 * <pre>
 * markers/WRITER                    a writer has begun, and older ones must stop
 * seals/WRITER                      the history that it took over
 * floors/WRITER@POSITION            the log before this point is gone
 * segments/WRITER/FROM-TO-LENGTH    one commit
 * </pre>
 */
final class LogFiles {
    private final Path root;
    private final FileSystem fileSystem;
    private final boolean local;

    LogFiles(Path root) throws IOException {
        // The guarded one closes its streams when the task thread ends, under the commit thread.
        fileSystem = FileSystem.getUnguardedFileSystem(root.toUri());
        this.root = root;
        local = "file".equals(fileSystem.getUri().getScheme());
    }

    List<Writer> markers() throws IOException {
        return list(new Path(root, "markers"), Writer::parse);
    }

    void writeMarker(Writer writer) throws IOException {
        write(marker(writer), Formats.writer().take());
    }

    List<Writer> sealed() throws IOException {
        return list(new Path(root, "seals"), Writer::parse);
    }

    @Nullable
    Seal readSeal(Writer writer) throws IOException {
        return Seal.decode(read(seal(writer)));
    }

    void writeSeal(Writer writer, Seal seal) throws IOException {
        write(seal(writer), seal.encode());
    }

    List<Point> floors() throws IOException {
        return list(new Path(root, "floors"), name -> {
            int at = name.indexOf('@');
            Writer writer = at < 0 ? null : Writer.parse(name.substring(0, at));
            return writer == null || !name.substring(at + 1).matches("\\d{1,18}")
                    ? null
                    : new Point(writer, Long.parseLong(name.substring(at + 1)));
        });
    }

    Map<Writer, Long> highestFloors() throws IOException {
        Map<Writer, Long> highest = new HashMap<>();
        floors().forEach(floor -> highest.merge(floor.writer, floor.position, Math::max));
        return highest;
    }

    void writeFloor(Point floor) throws IOException {
        write(floor(floor), Formats.writer().take());
    }

    void deleteFloor(Point floor) throws IOException {
        fileSystem.delete(floor(floor), false);
    }

    List<Writer> writersWithSegments() throws IOException {
        return list(new Path(root, "segments"), Writer::parse);
    }

    List<Segment> segments(Writer writer) throws IOException {
        List<Segment> segments = list(segmentsOf(writer), Segment::parse);
        segments.sort(Comparator.comparingLong(segment -> segment.from));
        return segments;
    }

    byte[] readSegment(Writer writer, Segment segment) throws IOException {
        return read(new Path(segmentsOf(writer), segment.toString()));
    }

    void writeSegment(Writer writer, Segment segment, byte[] bytes) throws IOException {
        write(new Path(segmentsOf(writer), segment.toString()), bytes);
    }

    void deleteSegment(Writer writer, Segment segment) throws IOException {
        fileSystem.delete(new Path(segmentsOf(writer), segment.toString()), false);
    }

    /** The marker goes last: it is how a clean-up that was cut off finds the rest. */
    void deleteWriter(Writer writer) throws IOException {
        fileSystem.delete(segmentsOf(writer), true);
        fileSystem.delete(seal(writer), false);
        fileSystem.delete(marker(writer), false);
    }

    @Override
    public String toString() {
        return root.toString();
    }

    private Path marker(Writer writer) {
        return new Path(root, "markers/" + writer);
    }

    private Path seal(Writer writer) {
        return new Path(root, "seals/" + writer);
    }

    private Path floor(Point floor) {
        return new Path(root, "floors/" + floor.writer + "@" + floor.position);
    }

    private Path segmentsOf(Writer writer) {
        return new Path(root, "segments/" + writer);
    }

    private byte[] read(Path path) throws IOException {
        try (InputStream in = fileSystem.open(path)) {
            return in.readAllBytes();
        }
    }

    private void write(Path path, byte[] bytes) throws IOException {
        if (local) {
            LocalFiles.createPrivately(localPath(root), localPath(path));
        }
        // Names are unique, and OVERWRITE spares an object store the request that checks for an existing one.
        try (FSDataOutputStream out = fileSystem.create(path, FileSystem.WriteMode.OVERWRITE)) {
            out.write(bytes);
            // Closing a local file does not sync it.
            out.sync();
        }
        if (local) {
            LocalFiles.syncDirectory(localPath(path.getParent()));
        }
    }

    private <T> List<T> list(Path directory, Function<String, @Nullable T> parser) throws IOException {
        List<T> parsed = new ArrayList<>();
        for (String name : local ? LocalFiles.list(localPath(directory)) : listRemote(directory)) {
            T entry = parser.apply(name);
            if (entry != null) {
                parsed.add(entry);
            }
        }
        return parsed;
    }

    private List<String> listRemote(Path directory) throws IOException {
        List<String> names = new ArrayList<>();
        try {
            FileStatus[] files = fileSystem.listStatus(directory);
            for (FileStatus file : files == null ? new FileStatus[0] : files) {
                names.add(file.getPath().getName());
            }
        } catch (FileNotFoundException absent) {
            return List.of();
        }
        return names;
    }

    private java.nio.file.Path localPath(Path path) {
        return java.nio.file.Path.of(path.makeQualified(fileSystem).getPath());
    }
}
