package dev.pawl.flink.kit;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalFileSystem;

/** Local files under another scheme, where a test sees each request first, and can stall or fail it. */
public final class WatchedStore extends LocalFileSystem {
    private static final String SCHEME = "watched";
    private static volatile Watcher watcher = (request, path) -> {};

    private WatchedStore() {}

    public static Path path(java.nio.file.Path local) {
        return new Path(SCHEME, null, local.toString());
    }

    public static void watch(Watcher next) {
        watcher = next;
    }

    public static void stopWatching() {
        watch((request, path) -> {});
    }

    @Override
    public URI getUri() {
        return URI.create(SCHEME + ":///");
    }

    @Override
    public FileStatus[] listStatus(Path path) throws IOException {
        watcher.before("list", path);
        while (true) {
            try {
                return super.listStatus(path);
            } catch (FileNotFoundException aFileWasDeletedMeanwhile) {
                // A real store says this only of the directory itself.
            }
        }
    }

    @Override
    public FSDataInputStream open(Path path) throws IOException {
        watcher.before("read", path);
        return super.open(path);
    }

    /** Reports twice: before the file is there, and while it is empty. */
    @Override
    public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
        watcher.before("create", path);
        super.create(path, mode).close();
        watcher.before("fill", path);
        return super.create(path, WriteMode.OVERWRITE);
    }

    @Override
    public boolean delete(Path path, boolean recursive) throws IOException {
        watcher.before("delete", path);
        return super.delete(path, recursive);
    }

    /** Runs on the thread that makes the request. */
    public interface Watcher {
        void before(String request, Path path) throws IOException;
    }

    /** Flink finds this through {@code META-INF/services}. */
    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return SCHEME;
        }

        @Override
        public FileSystem create(URI uri) {
            return new WatchedStore();
        }
    }
}
