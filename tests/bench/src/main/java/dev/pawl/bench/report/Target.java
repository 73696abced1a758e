package dev.pawl.bench.report;

/** A goal, and the figure that this run gave for it. */
final class Target {
    /** How the figure must relate to the limit. */
    enum Bound {
        AT_LEAST("at least"),
        OVER("over"),
        AT_MOST("at most"),
        UNDER("under");

        private final String words;

        Bound(String words) {
            this.words = words;
        }
    }

    final String work;
    final String unit;
    final double measured;
    private final Bound bound;
    private final double limit;

    Target(String work, String unit, double measured, Bound bound, double limit) {
        this.work = work;
        this.unit = unit;
        this.measured = measured;
        this.bound = bound;
        this.limit = limit;
    }

    String goal() {
        return bound.words + " " + Numbers.show(limit);
    }

    boolean isMet() {
        if (measured == limit) {
            return bound == Bound.AT_LEAST || bound == Bound.AT_MOST;
        }
        return (measured > limit) == (bound == Bound.AT_LEAST || bound == Bound.OVER);
    }
}
