package spool.bench;

import java.time.Duration;
import java.util.List;

/** A row that has been set up on one column's brokers, and can be run again and again. */
interface Trial extends AutoCloseable {
    /** One value for each of the row's figures. A row that times a fixed job ignores the length. */
    List<Double> run(Duration length);

    /** The size of a fixed job: a hundredth of it, in a run so short that it can only be meant as a test of the row. */
    static long scale(long size, Duration length) {
        return length.toMillis() < 500 ? size / 100 : size;
    }

    @Override
    default void close() {}
}
