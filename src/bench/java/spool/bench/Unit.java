package spool.bench;

import java.util.List;

/** How a throughput row states its rate, and the brokers' CPU time for the same work. */
enum Unit {
    REQUESTS("requests/s", "us/request"),
    BYTES("MB/s", "us/MB");

    private final String rate;
    private final String cpu;

    Unit(String rate, String cpu) {
        this.rate = rate;
        this.cpu = cpu;
    }

    List<Figure> figures(double target, double cpuTarget, double likeForLikeTarget) {
        return List.of(Figure.rate(rate, target).likeForLike(likeForLikeTarget), Figure.cost("CPU", cpu, cpuTarget));
    }

    /** The values for {@link #figures}. Only the bytes of records' values count. */
    List<Double> sample(Meter.Reading reading, long requests, long valueBytes) {
        double work = this == REQUESTS ? requests : valueBytes / 1e6;
        return List.of(work / reading.seconds(), reading.cpuSeconds() * 1e6 / work);
    }
}
