package dev.pawl.internal.action;

import dev.pawl.internal.engine.SharedLog;
import dev.pawl.internal.jni.Host;
import dev.pawl.internal.wire.Protocol.Command;
import dev.pawl.internal.wire.WireWriter;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Where the engine's threads enter Java. */
final class Workers implements Host {
    private final Driver driver;
    private final Map<Long, Job<?>> running = new ConcurrentHashMap<>();

    Workers(Driver driver) {
        this.driver = driver;
    }

    @Override
    public byte @Nullable [] run(long id, long node, boolean reconcile, int attempt, long keyHigh, long keyLow) {
        Call<?> call = (Call<?>) driver.handles.get(node);
        if (call == null) {
            return Job.abandoned();
        }
        Job<?> job = new Job<>(call, reconcile, attempt, new UUID(keyHigh, keyLow));
        running.put(id, job);
        // Checked only once the job can be found, so that an interrupt is either seen here or reaches it there.
        if (call.interruptedJob >= id || call.isSettled() || !driver.handles.containsKey(node)) {
            running.remove(id);
            job.leaveWorker();
            return Job.abandoned();
        }
        byte[] end = job.perform(later -> complete(id, later));
        if (end != null) {
            running.remove(id);
        }
        return end;
    }

    @Override
    public void interrupt(long id, long node) {
        Call<?> call = (Call<?>) driver.handles.get(node);
        if (call != null) {
            call.interruptedJob = id;
        }
        Job<?> job = running.get(id);
        if (job != null && job.interrupt()) {
            complete(id, Job.abandoned());
        }
    }

    @Override
    public boolean appendSegment(long from, long to, byte[] segment) {
        SharedLog log = Objects.requireNonNull(driver.settings.sharedLog);
        return log.append(from, to, segment);
    }

    @Override
    public void probe(byte[] notes, boolean written) {
        Objects.requireNonNull(driver.settings.simulation).probe(notes, written);
    }

    private void complete(long id, byte[] end) {
        if (running.remove(id) != null) {
            driver.postIfOpen(new WireWriter().variant(Command.COMPLETE).u64(id).raw(end));
        }
    }
}
