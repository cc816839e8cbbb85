package spool.bench;

/**
 * One quantity in the table. A target says how many times better than Kafka Spool must be: at both brokers' defaults,
 * or with both flushing or both not flushing.
 */
record Figure(String label, String unit, boolean moreIsBetter, double target, double likeForLikeTarget) {
    static final double NO_TARGET = 0;

    static Figure rate(String unit, double target) {
        return new Figure("rate", unit, true, target, NO_TARGET);
    }

    static Figure cost(String label, String unit, double target) {
        return new Figure(label, unit, false, target, NO_TARGET);
    }

    Figure likeForLike(double times) {
        return new Figure(label, unit, moreIsBetter, target, times);
    }

    double timesBetter(double value, double baseline) {
        return moreIsBetter ? value / baseline : baseline / value;
    }
}
