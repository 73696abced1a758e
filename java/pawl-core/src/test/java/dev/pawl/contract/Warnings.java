package dev.pawl.contract;

import static dev.pawl.contract.Waiting.until;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/** Collects what Pawl logs as a warning, or from another level up, with any stack, until it is closed. */
final class Warnings extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.pawl");
    private final List<String> texts = new CopyOnWriteArrayList<>();
    private final Level configured = logger.getLevel();
    private final Level least;

    Warnings() {
        this(Level.WARN);
    }

    Warnings(Level least) {
        this.least = least;
        logger.setLevel(least);
        setContext(logger.getLoggerContext());
        start();
        logger.addAppender(this);
    }

    /** Waits for a warning that contains {@code part}, and returns it. */
    String await(String part) throws Exception {
        until("a warning mentions " + part, () -> find(part).isPresent());
        return find(part).orElseThrow();
    }

    List<String> all() {
        return List.copyOf(texts);
    }

    private Optional<String> find(String part) {
        return texts.stream().filter(text -> text.contains(part)).findFirst();
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getLevel().isGreaterOrEqual(least)) {
            texts.add(event.getFormattedMessage() + "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    }

    @Override
    public void close() {
        logger.detachAppender(this);
        logger.setLevel(configured);
    }
}
