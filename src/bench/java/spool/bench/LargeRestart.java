package spool.bench;

import java.time.Duration;
import java.util.List;

/** A start after {@code kill -9}, on a log of some size whose end has just been written. */
final class LargeRestart implements Trial {
    private static final int REQUEST_BYTES = 500_000;
    private static final long RECENT_BYTES = 100_000_000;
    private static final RawProduce.Shape SHAPE = RawProduce.Shape.spread(8, 8, Batch.random(500, 1000));

    private final Subject subject;
    private final Topic topic;
    private final long logBytes;

    LargeRestart(Subject subject, long logBytes) {
        this.subject = subject;
        this.topic = subject.createTopic(SHAPE.partitions());
        this.logBytes = logBytes;
    }

    @Override
    public List<Double> run(Duration length) {
        if (topic.acknowledged() == 0) {
            write(Trial.scale(logBytes, length));
        }
        // So that both sizes have as much to recover, whatever point their checkpoints had reached.
        subject.cluster().broker().restart();
        subject.awaitLeaders(topic);
        write(Trial.scale(RECENT_BYTES, length));
        subject.sync();
        subject.cluster().broker().kill();
        double millis = Launch.millisToStart(subject.cluster());
        subject.awaitLeaders(topic);
        return List.of(millis);
    }

    private void write(long sizeBytes) {
        SHAPE.fill(topic, (int) Math.max(1, sizeBytes / REQUEST_BYTES / SHAPE.writers()));
    }

    @Override
    public void close() {
        subject.retire(topic);
    }
}
