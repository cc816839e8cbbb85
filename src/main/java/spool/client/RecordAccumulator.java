package spool.client;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.random.RandomGenerator;
import spool.compress.Compression;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.TopicPartition;
import spool.record.RecordBatch;
import spool.runtime.Loop;

/** Holds records from the moment that they are sent until they have an outcome, in batches for each partition. */
final class RecordAccumulator {
    private record Unplaced(ProducerRecord record, long timestamp, SendCallback callback, long sentMs) {}

    private final class Topic {
        final String name;
        final Partitioner partitioner = new Partitioner(random);
        final List<PartitionQueue> queues = new ArrayList<>();
        /** Records that wait until we know the topic's partitions, and those sent after them. */
        final Deque<Unplaced> unplaced = new ArrayDeque<>();

        final IntPredicate hasLeader = index -> metadata.leader(queue(index).partition) != null;

        Topic(String name) {
            this.name = name;
        }

        PartitionQueue queue(int index) {
            while (queues.size() <= index) {
                queues.add(new PartitionQueue(new TopicPartition(name, queues.size()), config));
            }
            return queues.get(index);
        }
    }

    private final Loop loop;
    private final RandomGenerator random;
    private final ProducerConfig config;
    private final MetadataCache metadata;
    private final Map<String, Topic> topics = new LinkedHashMap<>();
    private final Set<PartitionQueue> busy = new LinkedHashSet<>();
    private long heldBytes;

    RecordAccumulator(Loop loop, RandomGenerator random, ProducerConfig config, MetadataCache metadata) {
        this.loop = loop;
        this.random = random;
        this.config = config;
        this.metadata = metadata;
    }

    void append(ProducerRecord record, SendCallback callback) {
        Topic topic = topics.get(record.topic());
        if (topic == null) {
            topic = new Topic(record.topic());
            topics.put(topic.name, topic);
        }
        long timestamp = record.timestamp() == ProducerRecord.NOW ? loop.wallMs() : record.timestamp();
        if (topic.unplaced.isEmpty() && tryPlace(topic, record, timestamp, callback)) return;
        topic.unplaced.add(new Unplaced(record, timestamp, callback, loop.nowMs()));
        heldBytes += record.maxSizeBytes();
    }

    private boolean tryPlace(Topic topic, ProducerRecord record, long timestamp, SendCallback callback) {
        int count = metadata.partitionCount(topic.name);
        if (count == 0 || record.partition() >= count) return false;
        int index = record.partition();
        if (index < 0 && record.key() != null) index = Partitioner.forKey(record.key(), count);
        if (index < 0) {
            int roomBytes = config.batchBytes - RecordBatch.HEADER_BYTES;
            index = topic.partitioner.withoutKey(record.maxSizeBytes(), roomBytes, count, topic.hasLeader);
        }
        PartitionQueue queue = topic.queue(index);
        if (queue.oldest() == null) busy.add(queue);
        heldBytes += queue.append(record, timestamp, callback, loop.nowMs());
        return true;
    }

    /** Moves on the records that wait for metadata, and sets the alarm for when the next has waited too long. */
    void placeWaitingRecords(Alarm alarm) {
        for (Topic topic : List.copyOf(topics.values())) {
            while (!topic.unplaced.isEmpty()) {
                Unplaced first = topic.unplaced.element();
                boolean isPlaced = tryPlace(topic, first.record(), first.timestamp(), first.callback());
                ApiException failure = isPlaced ? null : reasonToGiveUp(topic, first);
                if (!isPlaced && failure == null) {
                    metadata.requestRefresh();
                    alarm.at(first.sentMs() + config.maxBlockMs);
                    break;
                }
                dropFirstUnplaced(topic, failure);
            }
        }
    }

    private ApiException reasonToGiveUp(Topic topic, Unplaced waiting) {
        ApiError obstacle = metadata.obstacle(topic.name);
        if (!obstacle.code().isRetriable()) return Errors.failure("Can't write to topic " + topic.name, obstacle);
        if (loop.nowMs() < waiting.sentMs() + config.maxBlockMs) return null;
        int index = waiting.record().partition();
        String wanted = index < 0 ? "Topic " + topic.name : "Partition " + new TopicPartition(topic.name, index);
        return Errors.timeout(wanted + " was not found", config.maxBlockMs, obstacle);
    }

    private void dropFirstUnplaced(Topic topic, ApiException failure) {
        Unplaced first = topic.unplaced.remove();
        heldBytes -= first.record().maxSizeBytes();
        if (failure != null) first.callback().onCompletion(null, failure);
    }

    /** The partitions that have batches. */
    List<PartitionQueue> busyQueues() {
        return List.copyOf(busy);
    }

    /** Lets a partition that has had its turn go last, so that a full request starves nobody. */
    void moveToBack(PartitionQueue queue) {
        if (busy.remove(queue)) busy.add(queue);
    }

    void splitOldest(PartitionQueue queue, Compression compression) {
        heldBytes += queue.splitOldest(compression);
    }

    void succeed(PartitionQueue queue, ProducerBatch batch, long baseOffset) {
        release(queue, batch);
        batch.succeed(queue.partition, baseOffset);
    }

    void fail(PartitionQueue queue, ProducerBatch batch, ApiException failure) {
        release(queue, batch);
        batch.fail(failure);
    }

    private void release(PartitionQueue queue, ProducerBatch batch) {
        queue.remove(batch);
        heldBytes -= batch.plainBytes();
        if (queue.oldest() == null) busy.remove(queue);
    }

    void failAll(ApiException failure) {
        for (PartitionQueue queue : busyQueues()) {
            while (queue.oldest() != null) fail(queue, queue.oldest(), failure);
        }
        for (Topic topic : topics.values()) {
            while (!topic.unplaced.isEmpty()) dropFirstUnplaced(topic, failure);
        }
    }

    boolean hasRoom() {
        return heldBytes < config.bufferMemoryBytes;
    }

    boolean isEmpty() {
        return heldBytes == 0;
    }
}
