package spool.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.harness.Command;
import spool.harness.Io;

/** A running cluster under measurement, and the topics that runs make and remove on it. */
final class Subject implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    /** A run ends early once it has written this much, which bounds the disk that the benchmark needs. */
    static final long MAX_RUN_BYTES = 8_000_000_000L;

    private final Cluster cluster;
    private final Map<String, String> topicSettings;
    private final Admin admin;
    private int topicsMade;
    private TlsPort tlsPort; // Null unless the raw rows are to use TLS.
    private final long startNanos = System.nanoTime();

    Subject(Cluster cluster, Map<String, String> topicSettings) {
        this.cluster = cluster;
        this.topicSettings = new HashMap<>(topicSettings);
        if (replicas() > 1) this.topicSettings.put("min.insync.replicas", "2");
        // Waiting for a new topic is part of a timed row, which the default pause of 100 ms would blur.
        admin = Admin.create(clientSettings(Map.of("retry.backoff.ms", "5", "retry.backoff.max.ms", "20")));
    }

    Admin admin() {
        return admin;
    }

    Cluster cluster() {
        return cluster;
    }

    /** Returns once the group's shard is there to answer. The group then exists, with no members. */
    Node coordinatorOf(String group, Topic topic) {
        get(admin.alterConsumerGroupOffsets(group, Map.of(topic.partitions().get(0), new OffsetAndMetadata(0)))
                .all());
        return get(admin.describeConsumerGroups(List.of(group)).all())
                .get(group)
                .coordinator();
    }

    void useTls(TlsPort port) {
        tlsPort = port;
    }

    boolean usesTls() {
        return tlsPort != null;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    private int replicas() {
        return cluster.brokers().size();
    }

    Properties clientSettings(Map<String, String> extra) {
        var settings = new Properties();
        settings.setProperty("bootstrap.servers", cluster.bootstrap());
        settings.putAll(extra);
        return settings;
    }

    /** Gives a run a topic of its own, checks that all that it was promised is there, and frees the space. */
    <T> T withTopic(int partitions, Function<Topic, T> run) {
        Topic topic = createTopic(partitions);
        T result = run.apply(topic);
        retire(topic);
        return result;
    }

    /** Returns once every partition's leader answers for it. */
    Topic createTopic(int partitions) {
        String name = "bench" + topicsMade++;
        get(admin.createTopics(List.of(new NewTopic(name, partitions, (short) replicas()).configs(topicSettings)))
                .all());
        var topic = new Topic(retry(name + " is described", () -> describe(name, partitions)), tlsPort);
        awaitLeaders(topic);
        return topic;
    }

    private Optional<TopicDescription> describe(String name, int partitions) {
        TopicDescription description =
                get(admin.describeTopics(List.of(name)).allTopicNames()).get(name);
        long led = description.partitions().stream()
                .filter(partition -> partition.leader() != null)
                .count();
        return led == partitions ? Optional.of(description) : Optional.empty();
    }

    /** Waits until the replicas are all in sync again and the first one leads, as when the topic was new. */
    Topic whenSettled(Topic topic) {
        awaitInSync(topic);
        get(admin.electLeaders(ElectionType.PREFERRED, Set.copyOf(topic.partitions()))
                .partitions());
        retry(
                topic.name() + " has its first leaders",
                () -> describe(topic.name(), topic.partitions().size())
                        .filter(found -> topic.indexes()
                                .allMatch(index ->
                                        found.partitions().get(index).leader().id()
                                                == topic.leader(index).id())));
        awaitLeaders(topic);
        return topic;
    }

    void awaitInSync(Topic topic) {
        retry(
                topic.name() + " is in sync",
                () -> describe(topic.name(), topic.partitions().size())
                        .filter(found -> found.partitions().stream()
                                .allMatch(partition -> partition.isr().size() == replicas())));
    }

    void awaitLeaders(Topic topic) {
        var ends = new HashMap<TopicPartition, OffsetSpec>();
        topic.partitions().forEach(partition -> ends.put(partition, OffsetSpec.latest()));
        retry(
                topic.name() + "'s leaders answer",
                () -> Optional.of(get(admin.listOffsets(ends).all())));
    }

    /** Repeats an attempt that comes back empty, or that fails with an error that Kafka calls retriable. */
    static <T> T retry(String what, Supplier<Optional<T>> attempt) {
        var result = new AtomicReference<T>();
        Await.until(what, PATIENCE, () -> {
            try {
                attempt.get().ifPresent(result::set);
            } catch (IllegalStateException e) {
                if (!(e.getCause() instanceof RetriableException)) throw e;
            }
            return result.get() != null;
        });
        return result.get();
    }

    /** Checks the topic, deletes it, and waits for the disk to settle, so that the next run pays for none of it. */
    void retire(Topic topic) {
        ReadBack.check(topic);
        delete(topic);
    }

    void delete(Topic topic) {
        get(admin.deleteTopics(List.of(topic.name())).all());
        for (Broker broker : cluster.brokers()) {
            Path data = broker.dataDirectory();
            Await.until(topic.name() + "'s files are gone", PATIENCE, () -> !holdsFilesOf(topic, data));
        }
        sync();
    }

    void sync() {
        for (Broker broker : cluster.brokers()) {
            Command.of("sync", "--file-system", broker.dataDirectory().toString())
                    .run()
                    .orThrow();
        }
    }

    private static boolean holdsFilesOf(Topic topic, Path data) {
        try (Stream<Path> entries = Io.unchecked(() -> Files.list(data))) {
            // Both brokers rename a directory before they remove it.
            return entries.map(entry -> entry.getFileName().toString())
                    .anyMatch(name -> name.startsWith(topic.name() + "-") || name.endsWith("-delete"));
        }
    }

    static <T> T get(Future<T> future) {
        try {
            return future.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e.getCause());
        } catch (InterruptedException | TimeoutException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
