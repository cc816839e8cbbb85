package spool.tools;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import spool.client.Admin;
import spool.client.Errors;
import spool.client.KafkaConsumer;
import spool.protocol.Metadata;
import spool.protocol.TopicPartition;
import spool.runtime.Loop;

/** Keeps a consumer assigned to every partition of some topics, as topics and partitions come and go. */
final class Subscription {
    private static final long EAGER_SCAN_MS = 200;
    private static final long USUAL_SCAN_MS = 2000;

    private final Loop loop;
    private final KafkaConsumer consumer;
    private final Supplier<CompletableFuture<List<Metadata.TopicResult>>> topics;

    private Subscription(
            Loop loop, KafkaConsumer consumer, Supplier<CompletableFuture<List<Metadata.TopicResult>>> topics) {
        this.loop = loop;
        this.consumer = consumer;
        this.topics = topics;
    }

    static Subscription toTopic(Session session, KafkaConsumer consumer, String name, boolean mayCreate) {
        return new Subscription(
                session.reactor(),
                consumer,
                () -> lookUp(session.admin(), name, mayCreate).thenApply(List::of));
    }

    static Subscription toMatches(Session session, KafkaConsumer consumer, Predicate<String> pattern) {
        return new Subscription(
                session.reactor(),
                consumer,
                () -> session.admin()
                        .listTopics()
                        .thenApply(all -> all.stream()
                                .filter(topic -> !topic.isInternal() && pattern.test(topic.name()))
                                .toList()));
    }

    /** A topic that is not there yet comes back with no partitions. One that never could be read is a failure. */
    static CompletableFuture<Metadata.TopicResult> lookUp(Admin admin, String name, boolean mayCreate) {
        return admin.lookUpTopic(name, mayCreate).thenApply(topic -> {
            if (!topic.errorCode().isRetriable()) Errors.require("Can't read topic " + name, topic.errorCode(), null);
            return topic;
        });
    }

    /** Completes after the first look. */
    CompletableFuture<Void> start() {
        return topics.get().thenAccept(found -> {
            consumer.assign(partitionsOf(found));
            scheduleScan();
        });
    }

    private void scheduleScan() {
        loop.schedule(
                consumer.assignment().isEmpty() ? EAGER_SCAN_MS : USUAL_SCAN_MS,
                () -> topics.get().whenComplete((found, failure) -> {
                    if (failure == null) {
                        add(partitionsOf(found)); // The consumer meets the same trouble, and reports it.
                        scheduleScan();
                    }
                }));
    }

    /**
     * All that is in a new partition was written after we started, so it is read from its beginning. None is dropped:
     * a broker that lags may leave one out, and we would read it all again when it came back.
     */
    private void add(Set<TopicPartition> found) {
        Set<TopicPartition> all = consumer.assignment();
        found.removeAll(all);
        all.addAll(found);
        consumer.assign(all);
        found.forEach(consumer::seekToBeginning);
    }

    private static Set<TopicPartition> partitionsOf(List<Metadata.TopicResult> topics) {
        var partitions = new TreeSet<TopicPartition>();
        for (Metadata.TopicResult topic : topics) {
            topic.partitions().forEach(each -> partitions.add(new TopicPartition(topic.name(), each.partitionIndex())));
        }
        return partitions;
    }
}
