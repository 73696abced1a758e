package dev.pawl.flink.internal.log;

import dev.pawl.internal.wire.LogMessages.FileOperation;
import dev.pawl.internal.wire.LogMessages.FileResult;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The files of one shared log, by paths relative to it. None is renamed, and only a local one is appended to. */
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

    FileResult perform(FileOperation operation) throws IOException {
        switch (operation.tag) {
            case LIST_DIRECTORY:
                Path directory = new Path(root, ((FileOperation.ListDirectory) operation).directory);
                return new FileResult.Names(local ? LocalFiles.list(localPath(directory)) : listRemote(directory));
            case READ:
                return new FileResult.Bytes(read(((FileOperation.Read) operation).path));
            case MEASURE:
                // By reading: a store can list a stale length for a file whose writer died before closing it.
                return new FileResult.Length(read(((FileOperation.Measure) operation).path).length);
            case WRITE:
                FileOperation.Write write = (FileOperation.Write) operation;
                return write(write.path, write.bytes);
            case SYNC:
                // What another kind of store shows whole is no longer in one machine's cache alone.
                if (local) {
                    LocalFiles.sync(localPath(new Path(root, ((FileOperation.Sync) operation).path)));
                }
                return new FileResult.Done();
            case DELETE:
                FileOperation.Delete delete = (FileOperation.Delete) operation;
                fileSystem.delete(new Path(root, delete.path), delete.recursive);
                return new FileResult.Done();
            default:
                throw new IllegalArgumentException(operation.tag + " needs more than the files");
        }
    }

    byte[] read(String file) throws IOException {
        try (InputStream in = fileSystem.open(new Path(root, file))) {
            return in.readAllBytes();
        }
    }

    boolean canAppend() {
        return local;
    }

    /** Performs an operation of a commit, whose bytes are {@code segment}. */
    FileResult perform(FileOperation operation, byte[] segment) throws IOException {
        if (operation instanceof FileOperation.WriteSegment) {
            return write(((FileOperation.WriteSegment) operation).path, segment);
        } else if (!(operation instanceof FileOperation.AppendSegment)) {
            return perform(operation);
        }
        FileOperation.AppendSegment append = (FileOperation.AppendSegment) operation;
        byte[] bytes = ByteBuffer.allocate(append.header.length + segment.length)
                .put(append.header)
                .put(segment)
                .array();
        if (append.offset == 0) {
            return write(append.path, bytes);
        }
        LocalFiles.append(localPath(new Path(root, append.path)), append.offset, bytes);
        return new FileResult.Done();
    }

    private FileResult write(String file, byte[] bytes) throws IOException {
        Path path = new Path(root, file);
        if (local) {
            LocalFiles.write(localPath(root), localPath(path), bytes);
            return new FileResult.Done();
        }
        // Names are unique, and OVERWRITE spares an object store the request that checks for an existing one.
        try (FSDataOutputStream out = fileSystem.create(path, FileSystem.WriteMode.OVERWRITE)) {
            out.write(bytes);
            out.sync();
        }
        return new FileResult.Done();
    }

    @Override
    public String toString() {
        return root.toString();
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
