package dev.pawl.flink.internal.operator;

import dev.pawl.flink.internal.log.SegmentLog;
import dev.pawl.internal.engine.SharedLog;
import java.time.Duration;

/** The shared log as the engine's commit thread sees it. */
final class Appender implements SharedLog {
    private final SegmentLog log;
    private final Setup setup;
    private final Pump pump;
    private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

    Appender(SegmentLog log, Setup setup, Pump pump) {
        this.log = log;
        this.setup = setup;
        this.pump = pump;
    }

    @Override
    public Duration linger() {
        return setup.linger;
    }

    @Override
    public Duration longWait() {
        return setup.longWait;
    }

    @Override
    public boolean append(long from, long to, byte[] segment) {
        // A native thread has no context class loader, and file systems look classes up by it.
        Thread.currentThread().setContextClassLoader(loader);
        try {
            log.append(from, to, segment);
        } catch (Throwable e) {
            pump.fail(e);
            return false;
        }
        return true;
    }
}
