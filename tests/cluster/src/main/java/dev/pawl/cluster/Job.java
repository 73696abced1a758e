package dev.pawl.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pawl.cluster.process.Await;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;

/** One submission. */
final class Job {
    private final Rest rest;
    private final String path;

    Job(Rest rest, String id) {
        this.rest = rest;
        path = "jobs/" + id;
    }

    /** Waits for something that the job does, and gives up at once if the job fails for good. */
    void await(String what, Callable<Boolean> condition) throws Exception {
        Await.until(what, () -> {
            if (condition.call()) {
                return true;
            }
            if (state().equals("FAILED")) {
                throw new IllegalStateException("The job failed before " + what + ": " + lastFailure());
            }
            return false;
        });
    }

    /** Takes a checkpoint. One that a restart gets in the way of is taken again. */
    void checkpoint() throws Exception {
        await("a checkpoint completes", () -> {
            JsonNode trigger = rest.send("POST", path + "/checkpoints", Map.of());
            return rest.result(
                            path + "/checkpoints/" + trigger.path("request-id").asText())
                    .hasNonNull("checkpointId");
        });
    }

    /** Returns where the latest checkpoint is. */
    String latestCheckpoint() throws Exception {
        String pointer = "/latest/completed/external_path";
        await(
                "the checkpoint is listed",
                () -> rest.get(path + "/checkpoints").at(pointer).isTextual());
        return rest.get(path + "/checkpoints").at(pointer).asText();
    }

    /** Begins a stop with a savepoint. The result waits for the job's end and returns the savepoint. */
    Callable<String> stop(Path directory, boolean drain) throws IOException, InterruptedException {
        JsonNode trigger =
                rest.send("POST", path + "/stop", Map.of("targetDirectory", "file://" + directory, "drain", drain));
        return () -> {
            JsonNode result = rest.result(
                    path + "/savepoints/" + trigger.path("request-id").asText());
            if (!result.hasNonNull("location")) {
                throw new IOException("The savepoint failed: "
                        + result.at("/failure-cause/stack-trace").asText());
            }
            await("the job has stopped", () -> state().equals("FINISHED"));
            return result.path("location").asText();
        };
    }

    void cancel() throws Exception {
        rest.send("PATCH", path + "?mode=cancel", Map.of());
        await("the job is cancelled", () -> state().equals("CANCELED"));
    }

    String lastFailure() throws IOException, InterruptedException {
        return rest.get(path + "/exceptions")
                .at("/exceptionHistory/entries/0/stacktrace")
                .asText("none");
    }

    private String state() throws IOException, InterruptedException {
        return rest.get(path + "/status").path("status").asText();
    }
}
