package dev.pawl.bench.flink;

/** What makes a job's calls. */
public enum Operator {
    ASYNC_IO,
    PAWL_ON_LOCAL_DISK,
    PAWL_ON_SLOW_STORE
}
