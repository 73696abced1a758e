package dev.pawl.cluster.store;

import dev.pawl.cluster.process.Await;
import dev.pawl.cluster.process.Child;
import dev.pawl.cluster.process.Loopback;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real S3 server on loopback, with one bucket. */
final class SeaweedFs implements AutoCloseable {
    static final String BUCKET = "checkpoints";
    static final String ACCESS_KEY = "test-access-key";
    static final String SECRET_KEY = "test-secret-key";

    private static final List<String> SERVERS = List.of("master", "volume", "filer", "s3");

    private final List<Integer> ports = Loopback.freePorts(2 * SERVERS.size());
    private final HttpClient http = Loopback.httpClient();
    private final Child process;

    SeaweedFs(Path directory) throws IOException {
        String weed = System.getenv("PAWL_WEED");
        if (weed == null) {
            throw new IllegalStateException("Set PAWL_WEED to SeaweedFS's weed command, or run this through ./dev");
        }
        Path identities = Files.writeString(directory.resolve("s3.json"), """
            {"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
                             "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}
            """.formatted(ACCESS_KEY, SECRET_KEY));
        List<String> command = new ArrayList<>(List.of(
                weed,
                "server",
                "-dir=" + directory,
                "-ip=" + Loopback.HOST,
                "-ip.bind=" + Loopback.HOST,
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=32",
                "-volume.minFreeSpace=64MiB",
                "-filer.localSocket=filer.socket",
                "-s3",
                "-s3.config=" + identities,
                "-s3.ip.bind=" + Loopback.HOST,
                "-s3.localSocket=s3.socket",
                "-s3.port.iceberg=0"));
        for (String server : SERVERS) {
            command.add("-" + server + ".port=" + port(server));
            command.add("-" + server + ".port.grpc=" + ports.get(SERVERS.size() + SERVERS.indexOf(server)));
        }
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        // It would take settings from the environment and from the user's home.
        builder.environment().clear();
        builder.environment().put("HOME", directory.toString());
        process = new Child(builder, directory.resolve("output.txt"));
    }

    /** Waits until the server answers, and creates the bucket. */
    void awaitBucket() throws Exception {
        URI bucket = Loopback.http(port("filer")).resolve("buckets/" + BUCKET + "/");
        Await.until("SeaweedFS creates a bucket", () -> status("POST", bucket) == 201);
        Await.until(
                "SeaweedFS serves S3",
                () -> status("GET", Loopback.http(s3Port()).resolve("status")) == 200);
    }

    int s3Port() {
        return port("s3");
    }

    @Override
    public void close() {
        process.close();
    }

    private int port(String server) {
        return ports.get(SERVERS.indexOf(server));
    }

    /** Returns 0 while nothing listens. */
    private int status(String method, URI address) throws IOException, InterruptedException {
        if (!process.isAlive()) {
            throw new IOException("SeaweedFS ended:\n" + process.output());
        }
        HttpRequest request = HttpRequest.newBuilder(address)
                .method(method, HttpRequest.BodyPublishers.noBody())
                .timeout(Await.PATIENCE)
                .build();
        try {
            return http.send(request, BodyHandlers.discarding()).statusCode();
        } catch (IOException stillStarting) {
            return 0;
        }
    }
}
