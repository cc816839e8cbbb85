package spool.bench;

import java.util.List;
import java.util.function.Function;

/** One workload, and the figures that each run of it yields. */
record Row(String name, String description, Method method, List<Figure> figures, Function<Stage, Trial> trial) {
    enum Method {
        /** Warm until level, then measure several times. */
        WARM,
        /** Measure several times, from cold. */
        COLD,
        /** Take one reading. */
        ONCE
    }
}
