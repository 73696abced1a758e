package dev.pawl.bench.flink;

import dev.pawl.bench.probe.Checks;
import dev.pawl.bench.probe.Load;
import dev.pawl.bench.probe.Payloads;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;

/** The two ends of the job. They keep the operator full, with a queue so short that checkpoints get through it. */
final class Flow {
    static final int MOST_RECORDS = Operators.IN_FLIGHT + 100;
    static final AtomicLong OUTPUTS = new AtomicLong();
    static final AtomicLong CHECKPOINTS = new AtomicLong();

    private static final Semaphore PLACES = new Semaphore(0);
    private static volatile boolean running;

    private Flow() {}

    static boolean isRunning() {
        return running;
    }

    /** Fills the operator over the time that a record takes. Otherwise all calls would end in waves. */
    static void fill(Duration recordTime) throws InterruptedException {
        long start = System.nanoTime();
        for (int i = 0; i < Operators.IN_FLIGHT; i++) {
            TimeUnit.NANOSECONDS.sleep(start + recordTime.toNanos() * i / Operators.IN_FLIGHT - System.nanoTime());
            PLACES.release();
        }
        PLACES.release(MOST_RECORDS - Operators.IN_FLIGHT);
    }

    /** Holds each record until there is a place for it. */
    static final class Inlet implements MapFunction<Long, Long> {
        private static final long serialVersionUID = 1L;

        @Override
        public Long map(Long record) throws InterruptedException {
            running = true;
            PLACES.acquire();
            return record;
        }
    }

    /** Checks and counts the outputs. */
    static final class Outlet implements MapFunction<Integer, Integer>, CheckpointListener {
        private static final long serialVersionUID = 1L;

        @Override
        public Integer map(Integer bytes) {
            Checks.expect("bytes", (long) Load.CALLS_PER_ACTION * Payloads.USUAL_BYTES, bytes);
            OUTPUTS.incrementAndGet();
            PLACES.release();
            return bytes;
        }

        @Override
        public void notifyCheckpointComplete(long checkpoint) {
            CHECKPOINTS.incrementAndGet();
        }
    }
}
