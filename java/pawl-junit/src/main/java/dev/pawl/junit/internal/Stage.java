package dev.pawl.junit.internal;

import java.io.IOException;
import java.util.List;

/** Where the lives of one case run, and where its ledger is kept between them. */
interface Stage extends AutoCloseable {
    /** Runs one life, and returns the progress as it was at the life's end or crash. */
    Progress live(Progress progress) throws IOException, InterruptedException;

    List<Entry> ledger() throws IOException;

    /** Returns what the lives printed, if that is not in the test's own output. */
    String output() throws IOException;

    @Override
    default void close() {}
}
