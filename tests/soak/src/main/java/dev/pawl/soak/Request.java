package dev.pawl.soak;

/** What a worker says to the ledger: one line that starts with one of these, answered by one line. */
enum Request {
    OPENING,
    ACKNOWLEDGED_ORDERS,
    UNACKNOWLEDGED_ORDERS,
    NEW_ORDER,
    ACKNOWLEDGE,
    APPLY,
    LOOK_UP,
    FINISH
}
