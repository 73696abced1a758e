package dev.pawl.bench.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.concurrent.Callable;

/** Measures one round for each line of input. Between rounds it is idle, so that several probes can take turns. */
@FunctionalInterface
public interface Probe {
    /** The first line of output, once the probe is set up. */
    String READY = "ready";

    /** Throws unless the work was really done. */
    Reading measure(String request) throws Exception;

    /** Runs a probe until its input ends, and then ends the process, whatever threads it has. */
    static void serve(Callable<Probe> setUp) {
        PrintStream answers = System.out;
        // What a library prints must not be taken for an answer.
        System.setOut(System.err);
        int status = 0;
        try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            Probe probe = setUp.call();
            answers.println(READY);
            for (String request = requests.readLine(); request != null; request = requests.readLine()) {
                answers.println(probe.measure(request).line());
            }
        } catch (Throwable e) {
            e.printStackTrace(System.err);
            status = 1;
        }
        Runtime.getRuntime().halt(status);
    }
}
