package spool.bench;

import java.time.Duration;
import java.util.List;

/** The raw fetch rows: one connection for each partition of a topic that fits in the page cache. */
final class RawFetch implements Trial {
    private static final int BATCHES_PER_WRITER = 2000;

    private final Subject subject;
    private final Topic topic;
    private final int valueBytes;
    private final int maxBytes;
    private final Unit unit;

    RawFetch(Subject subject, RawProduce.Shape contents, int maxBytes, Unit unit) {
        this.subject = subject;
        this.maxBytes = maxBytes;
        this.unit = unit;
        valueBytes = contents.batch().valueBytes();
        topic = subject.createTopic(contents.partitions());
        contents.fill(topic, BATCHES_PER_WRITER);
    }

    @Override
    public List<Double> run(Duration length) {
        var fetchers = topic.indexes()
                .mapToObj(partition -> Fetcher.connect(topic, partition, maxBytes))
                .toList();
        var meter = new Meter(subject.cluster());
        Pipeline.drive(fetchers, fetcher -> meter.isWithin(length));
        Meter.Reading reading = meter.read();
        fetchers.forEach(Pipeline::close);
        long requests = fetchers.stream().mapToLong(Pipeline::sent).sum();
        return unit.sample(
                reading,
                requests,
                fetchers.stream().mapToLong(Fetcher::recordsRead).sum() * valueBytes);
    }

    @Override
    public void close() {
        subject.retire(topic);
    }
}
