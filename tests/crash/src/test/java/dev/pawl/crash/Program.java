package dev.pawl.crash;

import java.io.Serializable;
import java.nio.file.Path;

/** What a child JVM runs. It is sent there by serialization, so a lambda must not capture its test. */
interface Program extends Serializable {
    /** Returns what the test is told if the child gets to its end. */
    String run(Path journal) throws Exception;
}
