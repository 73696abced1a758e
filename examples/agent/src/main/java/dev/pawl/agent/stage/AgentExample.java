package dev.pawl.agent.stage;

import dev.pawl.agent.Answer;
import dev.pawl.demo.stage.Scratch;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Starts the servers and a worker, kills the worker in mid-flight, starts another, and audits the servers. */
public final class AgentExample {
    private final KillMoment kill = new KillMoment(Tickets.ALL.size());
    private final Audit audit = new Audit(Tickets.ALL.size());
    private final Options options;
    private final Path directory;

    private AgentExample(Options options) throws IOException {
        this.options = options;
        Path keep = options.keep();
        directory = keep == null ? Scratch.directory("pawl-agent") : Files.createDirectories(keep);
    }

    public static void main(String[] args) {
        System.exit(exitStatus(List.of(args)));
    }

    private static int exitStatus(List<String> arguments) {
        if (arguments.contains("--help") || arguments.contains("-h")) {
            System.out.println(Options.USAGE);
            return 0;
        }
        Options options;
        try {
            options = Options.parse(arguments);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n" + Options.USAGE);
            return 2;
        }
        try {
            return new AgentExample(options).run() ? 0 : 1;
        } catch (IOException e) {
            System.err.println("The example failed: " + e);
            return 1;
        }
    }

    private boolean run() throws IOException {
        URI baseUrl = options.baseUrl();
        if (baseUrl != null) {
            Terminal.say("The model is " + options.model() + " at " + baseUrl + ".");
            return runAgainst(baseUrl);
        }
        Terminal.say(
                "The model is SCRIPTED: a server on loopback with fixed replies. --help tells how to use a real one.");
        try (Loopback scripted = new Loopback(new ScriptedModel(kill))) {
            return runAgainst(scripted.address());
        }
    }

    private boolean runAgainst(URI baseUrl) throws IOException {
        List<String> faults = new ArrayList<>();
        int cutOff = 0;
        try (Loopback relay = new Loopback(new Relay(baseUrl, kill, audit));
                Loopback shop = new Loopback(new ShopServer(kill, audit))) {
            WorkerProcess worker = startWorker("support", relay, shop);
            CompletableFuture.anyOf(kill.due(), worker.exit()).join();
            if (kill.due().isDone()) {
                Terminal.say("Killed worker " + worker.pid() + " with SIGKILL (exit status " + worker.kill() + ").");
                cutOff = kill.workerKilled();
                worker = startWorker(options.forget() ? "empty" : "support", relay, shop);
            } else {
                faults.add("The worker ended before it could be killed.");
            }
            int status = worker.exit().join();
            if (status != 0) {
                faults.add("The worker failed with exit status " + status + ".");
            }
        }
        faults.addAll(audit.faults());
        faults.forEach(Terminal::say);
        Terminal.say(audit.summary(cutOff));
        return faults.isEmpty();
    }

    private WorkerProcess startWorker(String journalId, Loopback relay, Loopback shop) throws IOException {
        WorkerProcess worker = new WorkerProcess(
                directory, journalId, relay.address(), options.model(), shop.address(), this::receive);
        Terminal.say("Worker " + worker.pid() + " starts a Flink job on all " + Tickets.ALL.size()
                + " tickets, with the journal \"" + journalId + "\".");
        return worker;
    }

    private void receive(Answer answer) {
        String text = audit.answered(answer) ? answer.text() : "(the same again)";
        Terminal.say("  " + answer.ticketId() + " " + answer.status() + ": " + text);
        kill.ticketEnded(answer.ticketId());
    }
}
