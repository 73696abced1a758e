package dev.pawl.agent.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.pawl.agent.Answer;
import dev.pawl.agent.Json;
import dev.pawl.demo.stage.ChildJvm;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A {@link Worker} as its parent sees it. The key reaches it only in the environment that it inherits. */
final class WorkerProcess {
    private final Process process;
    private final CompletableFuture<Void> output;

    WorkerProcess(Path directory, String journalId, URI baseUrl, String model, URI shop, Consumer<Answer> answers)
            throws IOException {
        ProcessBuilder builder =
                ChildJvm.builder(Worker.class, directory.resolve("checkpoints"), journalId, baseUrl, model, shop);
        List<String> options = List.of(
                // A killed Flink leaves its temporary files behind. The next worker shares none of them.
                "-Djava.io.tmpdir=" + Files.createTempDirectory(directory, "worker"),
                "-Dorg.slf4j.simpleLogger.log.org.apache=error",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC");
        builder.command().addAll(1, options);
        process = builder.redirectErrorStream(true).start();
        output = CompletableFuture.runAsync(
                () -> process.inputReader(UTF_8).lines().forEach(line -> read(line, answers)),
                task -> new Thread(task, "worker-output").start());
    }

    long pid() {
        return process.pid();
    }

    /** Completes with the exit status, once all that the worker printed has been read. */
    CompletableFuture<Integer> exit() {
        return output.thenCombine(process.onExit(), (done, dead) -> dead.exitValue());
    }

    /** Sends SIGKILL, and returns the exit status. */
    int kill() {
        ChildJvm.kill(process.toHandle());
        return exit().join();
    }

    private static void read(String line, Consumer<Answer> answers) {
        if (line.startsWith("{")) {
            try {
                answers.accept(Json.MAPPER.readValue(line, Answer.class));
                return;
            } catch (JsonProcessingException e) {
                // It is a line of the log, then.
            }
        }
        Terminal.say("  worker: " + line.replace("\t", "    "));
    }
}
