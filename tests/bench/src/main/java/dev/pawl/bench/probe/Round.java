package dev.pawl.bench.probe;

import java.time.Duration;

/** A request for load: actions are started until the time is up or there have been enough. */
public final class Round {
    final int concurrency;
    final long millis;
    final long actions;

    private Round(int concurrency, long millis, long actions) {
        this.concurrency = concurrency;
        this.millis = millis;
        this.actions = actions;
    }

    public static Round lasting(Duration duration, int concurrency) {
        return new Round(concurrency, duration.toMillis(), Long.MAX_VALUE);
    }

    public static Round ofActions(long actions, int concurrency) {
        return new Round(concurrency, Long.MAX_VALUE, actions);
    }

    public static Round parse(String line) {
        String[] words = line.split(" ", -1);
        return new Round(Integer.parseInt(words[0]), Long.parseLong(words[1]), Long.parseLong(words[2]));
    }

    public String line() {
        return concurrency + " " + millis + " " + actions;
    }
}
