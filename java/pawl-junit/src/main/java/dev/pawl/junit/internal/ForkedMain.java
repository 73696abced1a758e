package dev.pawl.junit.internal;

import dev.pawl.internal.engine.Engine;
import dev.pawl.junit.ActionFactory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;

/** The forked JVM, which runs one life. */
final class ForkedMain implements Death {
    private final Mailbox mailbox;
    private final Progress progress;

    private ForkedMain(Mailbox mailbox, Progress progress) {
        this.mailbox = mailbox;
        this.progress = progress;
    }

    /** Takes the factory's class name and the case's directory. */
    public static void main(String[] args) {
        haltWithParent();
        try {
            live(args[0], new Mailbox(Path.of(args[1])));
        } catch (Throwable e) {
            halt(e);
        }
        // The action's clients may have left threads behind.
        System.exit(0);
    }

    /** The engine is left as it is: the calling thread never comes back to it, and every other one is held up. */
    @Override
    public void strike(Engine engine) {
        try {
            Mailbox.write(mailbox.progressAfter, progress);
        } catch (IOException e) {
            halt(e);
        }
        stopThread();
    }

    @Override
    public void stopThread() {
        new Semaphore(0).acquireUninterruptibly();
    }

    private static void live(String factoryName, Mailbox mailbox) throws Exception {
        ActionFactory<?, ?> factory =
                ForkedStage.instantiate(Class.forName(factoryName).asSubclass(ActionFactory.class));
        Script script = Mailbox.read(mailbox.script, Script.class);
        Progress progress = Mailbox.read(mailbox.progressBefore, Progress.class);
        Books books = new Books(mailbox.ledger(), mailbox::append);
        new Life(script, progress, books, new ScriptCodec(factory), new ForkedMain(mailbox, progress))
                .run(factory, mailbox.journal);
        Mailbox.write(mailbox.progressAfter, progress);
    }

    /** The standard input ends however the parent dies. */
    private static void haltWithParent() {
        InputStream parent = System.in;
        Thread watcher = new Thread(
                () -> {
                    try {
                        parent.transferTo(OutputStream.nullOutputStream());
                        halt(new IOException("The test's JVM has gone"));
                    } catch (IOException e) {
                        halt(e);
                    }
                },
                "pawl-parent-watcher");
        watcher.setDaemon(true);
        watcher.start();
    }

    @SuppressWarnings("CatchAndPrintStackTrace") // The test shows this JVM's output.
    private static void halt(Throwable cause) {
        cause.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
