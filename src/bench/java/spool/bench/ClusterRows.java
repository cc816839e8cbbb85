package spool.bench;

import static spool.bench.Figure.NO_TARGET;
import static spool.bench.Figure.cost;
import static spool.bench.Row.Method.COLD;
import static spool.bench.Row.Method.ONCE;
import static spool.bench.Row.Method.WARM;

import java.util.List;
import java.util.function.Function;
import spool.bench.RawProduce.Shape;

/** The rows for three nodes, with three replicas and {@code min.insync.replicas=2}. */
final class ClusterRows {
    private static final int KB = 1000;
    private static final Shape SMALL = Shape.spread(16, 8, Batch.random(1, 100));
    private static final Shape MEDIUM = Shape.spread(8, 8, Batch.random(16, KB));
    private static final Shape LARGE = Shape.spread(8, 8, Batch.random(500, KB));

    static final List<Row> USUAL = List.of(
            raw("small", SMALL, Unit.REQUESTS, 5),
            raw("16k", MEDIUM, Unit.BYTES, 3),
            raw("500k", LARGE, Unit.BYTES, 1),
            like(
                    "producer",
                    Unit.BYTES.figures(2, NO_TARGET, NO_TARGET),
                    stage -> new JavaProduce(stage.shared(3), 6, KB)),
            like(
                    "latency",
                    List.of(cost("p50", "us", 1.2), cost("p99", "us", 2), cost("CPU", "us/record", NO_TARGET)),
                    stage -> new Latency(stage.shared(3), 1, 100)),
            like("transactions", Transactions.figures(20), stage -> new Transactions(stage.shared(3))),
            new Row(
                    "failover-x3",
                    "the longest gap in acknowledgements when the leader is killed",
                    COLD,
                    List.of(cost("gap", "ms", 10)),
                    stage -> new Failover(stage.shared(3))));

    static final Row STEADY = new Row(
            "steady-x3",
            "ten minutes of full load, which fail if any node is thought dead or slow",
            ONCE,
            List.of(Figure.rate("MB/s", NO_TARGET)),
            stage -> new SteadyLoad(stage.fresh(3), List.of(SMALL, MEDIUM, LARGE)));

    private ClusterRows() {}

    private static Row raw(String name, Shape shape, Unit unit, double target) {
        return like(
                name,
                unit.figures(target, NO_TARGET, NO_TARGET),
                stage -> new RawProduce(stage.shared(3), shape, unit));
    }

    private static Row like(String name, List<Figure> figures, Function<Stage, Trial> trial) {
        return new Row(name + "-x3", "'" + name + "' on three nodes", WARM, figures, trial);
    }
}
