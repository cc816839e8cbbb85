package spool.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import spool.bench.RawProduce.Shape;
import spool.harness.Broker;

/** Load alone must never look like a failure. Spool logs every election, fenced broker and lagging follower. */
record SteadyLoad(Subject subject, List<Shape> shapes) implements Trial {
    private static final int RUNS = 300;
    private static final int RUNS_ON_A_TOPIC = 5;

    @Override
    public List<Double> run(Duration length) {
        List<Broker> brokers = subject.cluster().brokers();
        List<Integer> loggedBefore = brokers.stream()
                .map(broker -> broker.process().output().length())
                .toList();
        var rates = new ArrayList<Double>();
        for (var meter = new Meter(subject.cluster()); meter.isWithin(length.multipliedBy(RUNS)); ) {
            var load = new RawProduce(subject, shapes.get(rates.size() % shapes.size()), Unit.BYTES);
            rates.add(load.run(length.multipliedBy(RUNS_ON_A_TOPIC)).get(0));
        }
        for (int i = 0; i < brokers.size(); i++) {
            String logged = brokers.get(i).process().output().substring(loggedBefore.get(i));
            if (logged.contains("WARNING") || logged.contains("leads the quorum")) {
                throw new IllegalStateException(
                        "Under load, node " + brokers.get(i).id() + " logged:\n" + logged);
            }
        }
        return List.of(rates.stream().mapToDouble(rate -> rate).average().orElseThrow());
    }
}
