package spool.interop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.harness.Broker;
import spool.record.BatchBuilder;

/**
 * A topic on the broker for groups, written to in rounds of one record for each partition. No two records are alike.
 */
public final class RoundWriter {
    private final Topic topic;
    private final int partitions;
    private final List<String> written = new ArrayList<>();

    public RoundWriter(int partitions) {
        this(Brokers.forGroups(), Topic.newName(), partitions);
    }

    public RoundWriter(Broker broker, String name, int partitions) {
        this.topic = Topic.create(broker, name, partitions);
        this.partitions = partitions;
    }

    public Topic topic() {
        return topic;
    }

    public String name() {
        return topic.name();
    }

    /** Returns the new values. */
    public List<String> write() {
        var round = new ArrayList<String>();
        for (int partition = 0; partition < partitions; partition++) {
            round.add(topic.name() + "/" + (written.size() + partition));
            byte[] value = round.get(partition).getBytes(UTF_8);
            topic.append(
                    partition,
                    new BatchBuilder()
                            .add(System.currentTimeMillis(), null, value)
                            .build(Codec.NONE, new Compression()));
        }
        written.addAll(round);
        return round;
    }

    public List<String> written() {
        return written;
    }
}
