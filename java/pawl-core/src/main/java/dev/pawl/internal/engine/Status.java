package dev.pawl.internal.engine;

import dev.pawl.ActionStatus;
import dev.pawl.internal.codec.Ids;
import dev.pawl.internal.wire.WireReader;
import java.util.List;
import java.util.stream.Collectors;

/** The engine's answer about one request. */
final class Status implements ActionStatus {
    private final State state;
    private final List<String> waitingOn;

    Status(WireReader in) {
        state = in.variant(State.values());
        waitingOn = List.copyOf(in.list(WireReader::text));
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public List<String> waitingOn() {
        return waitingOn;
    }

    @Override
    public String toString() {
        return state + " " + waitingOn.stream().map(Ids::quote).collect(Collectors.toList());
    }
}
