package dev.pawl.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.Action;

/** Prints what a case costs, from a cold JVM and with the runs that find the cases. The manual quotes it. */
final class Measurement {
    private static final int CALLS = 20;

    private Measurement() {}

    public static void main(String[] args) {
        measure("in process", CrashTest.inProcess(new Batch(), "batch").points(point -> !point.endsWith("-end")));
        measure("forked", CrashTest.forked(Batch.class, "batch").points(point -> point.matches(".*:pay-[01]@1")));
    }

    private static void measure(String mode, CrashTest<String> test) {
        long began = System.nanoTime();
        Results results =
                Results.of(test, run -> assertThat(run.ledger().count("charge")).isEqualTo(CALLS));
        System.out.printf(
                "%s: %d crash points in %.1f s%n",
                mode, results.allPassed().size() - 1, (System.nanoTime() - began) / 1e9);
    }

    static final class Batch implements ActionFactory<String, String> {
        @Override
        public Action<String, String> create(Ledger bank) {
            return Payments.action((ctx, batch) -> {
                for (int item = 0; item < CALLS; item++) {
                    ctx.durableExecute(Payments.keyed(bank, "pay-" + item));
                }
                return batch;
            });
        }
    }
}
