package dev.pawl.junit.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.junit.ActionFactory;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs each life in a JVM of its own, which stands still at the point of a crash until it is killed from here. */
public final class ForkedStage implements Stage {
    /** For a JVM's start and exit, beyond the time limit that it applies to itself. */
    private static final Duration ALLOWANCE = Duration.ofSeconds(30);

    private static final int POLL_MILLIS = 5;
    private static final int SHOWN_CHARACTERS = 8_000;

    private final Mailbox mailbox;
    private final Path output;
    private final List<String> command;
    private final Duration limit;

    ForkedStage(Plan<?> plan, Script script, Path directory) throws IOException {
        mailbox = new Mailbox(directory);
        output = Files.createFile(directory.resolve("output"));
        command = JavaCommand.of(plan.factory.getClass(), plan.jvmOptions, directory);
        limit = script.timeLimit.plus(ALLOWANCE);
        Mailbox.write(mailbox.script, script);
    }

    public static <F extends ActionFactory<?, ?>> F instantiate(Class<F> factory) {
        String advice = "A forked JVM builds its own " + factory.getName() + ", which must be a top-level or static"
                + " nested class with a constructor without parameters. A lambda or a captured object would be a copy,"
                + " and the test would not see its effects";
        if (factory.isSynthetic() || factory.isAnonymousClass() || factory.isLocalClass()) {
            throw new IllegalArgumentException(advice);
        }
        try {
            Constructor<F> constructor = factory.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (InvocationTargetException e) {
            throw new IllegalArgumentException("The constructor of " + factory.getName() + " failed", e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(advice, e);
        }
    }

    @Override
    public Progress live(Progress before) throws IOException, InterruptedException {
        Mailbox.write(mailbox.progressBefore, before);
        Files.deleteIfExists(mailbox.progressAfter);
        Process jvm = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(output.toFile()))
                .start();
        try {
            awaitReport(jvm);
            if (!Files.exists(mailbox.progressAfter)) {
                before.ending = Ending.unfinished(
                        jvm.isAlive()
                                ? "The forked JVM did not answer within " + limit
                                : "The forked JVM exited by itself, with status " + jvm.exitValue());
                return before;
            }
            Progress after = Mailbox.read(mailbox.progressAfter, Progress.class);
            if (after.ending != null) {
                jvm.waitFor(ALLOWANCE.toSeconds(), TimeUnit.SECONDS);
            }
            return after;
        } finally {
            // Through the handle: Process.destroyForcibly also closes the input, at which the JVM would halt itself.
            jvm.toHandle().destroyForcibly();
            jvm.onExit().join();
            jvm.getOutputStream().close();
        }
    }

    @Override
    public List<Entry> ledger() throws IOException {
        return mailbox.ledger();
    }

    @Override
    public String output() throws IOException {
        String text = new String(Files.readAllBytes(output), UTF_8);
        return text.substring(Math.max(0, text.length() - SHOWN_CHARACTERS));
    }

    private void awaitReport(Process jvm) throws InterruptedException {
        long began = System.nanoTime();
        while (!Files.exists(mailbox.progressAfter)
                && Duration.ofNanos(System.nanoTime() - began).compareTo(limit) < 0) {
            if (jvm.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                return;
            }
        }
    }
}
