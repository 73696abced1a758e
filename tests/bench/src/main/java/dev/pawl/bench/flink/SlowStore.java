package dev.pawl.bench.flink;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.core.fs.BlockLocation;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;

/** Stands in for an object store: local files that take 50 ms more to write. Each operation counts as one request. */
public final class SlowStore extends FileSystem {
    static final String SCHEME = "slow";
    static final AtomicLong REQUESTS = new AtomicLong();

    private static final long WRITE_MILLIS = 50;

    private SlowStore() {}

    @Override
    public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
        try {
            Thread.sleep(WRITE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while writing " + path);
        }
        return request().create(local(path), mode);
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        return request().open(local(path));
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        return open(path);
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return request().getFileStatus(local(path));
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        return request().listStatus(local(path));
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        return request().delete(local(path), recursive);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        return request().mkdirs(local(path));
    }

    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return request().rename(local(from), local(to));
    }

    @Override
    public BlockLocation[] getFileBlockLocations(FileStatus file, long start, long length) {
        return new BlockLocation[0];
    }

    @Override
    public URI getUri() {
        return URI.create(SCHEME + ":///");
    }

    @Override
    public Path getWorkingDirectory() {
        return new Path(getUri());
    }

    @Override
    public Path getHomeDirectory() {
        return getWorkingDirectory();
    }

    @Override
    public boolean isDistributedFS() {
        return true;
    }

    private static FileSystem request() {
        REQUESTS.incrementAndGet();
        return getLocalFileSystem();
    }

    private static Path local(Path path) {
        return new Path("file", null, path.getPath());
    }

    /** Flink finds this through {@code META-INF/services}. */
    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return SCHEME;
        }

        @Override
        public FileSystem create(URI uri) {
            return new SlowStore();
        }
    }
}
