package spool.scenario;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import spool.client.ConsumerRecord;
import spool.client.Generation;
import spool.client.GroupConsumer;
import spool.client.KafkaConsumer;
import spool.client.KafkaProducer;
import spool.client.Position;
import spool.client.ProducerRecord;
import spool.client.TransactionalProducer;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;

/**
 * Consume, transform, produce: the members of a group copy numbers from one topic to another, and commit their offsets
 * in the same transactions. They abort, outstay their sessions and die, and each number must come out once.
 */
final class TransformWorkload extends TransactionalWorkload {
    private static final String INPUT = "input";
    private static final String OUTPUT = "output";
    private static final String GROUP = "copiers";
    private static final int COPIERS = 2;

    private final List<Copier> copiers = new ArrayList<>();
    private final BitSet seen = new BitSet();
    private int written;
    private String groupProtocol;

    @Override
    Map<String, Map<String, String>> topics() {
        return Map.of(INPUT, Map.of(), OUTPUT, Map.of());
    }

    @Override
    void begin() {
        groupProtocol = random.nextBoolean() ? "classic" : "consumer";
        feed(cluster.newProducer(Map.of("linger.ms", "0")));
        for (int number = 0; number < COPIERS; number++) copiers.add(new Copier("copier-" + number));
        copiers.forEach(Copier::restart);
        KafkaConsumer watcher =
                cluster.newConsumer(Map.of("isolation.level", "read_committed", "auto.offset.reset", "earliest"));
        watcher.assign(partitionsOf(List.of(OUTPUT)));
        watch(watcher);
    }

    private void feed(KafkaProducer producer) {
        for (int left = random.nextInt(1, 4); left > 0; left--) {
            producer.send(ProducerRecord.of(new TopicPartition(INPUT, random.nextInt(3)), null, bytesOf(written++)));
        }
        if (!isStopping) {
            cluster.clientLoop().schedule(random.nextInt(300), () -> {
                if (!isStopping) feed(producer);
            });
        }
    }

    private void watch(KafkaConsumer watcher) {
        CompletableFuture<List<ConsumerRecord>> poll = watcher.poll(RESUME_MS);
        then(poll, error -> {
            for (ConsumerRecord record : poll.join()) {
                int number = numberIn(record, 0);
                require(
                        !seen.get(number),
                        () -> number + " comes out again, at offset " + record.offset() + " of " + record.partition());
                seen.set(number);
            }
            watch(watcher);
        });
    }

    @Override
    void awaitClients() {
        cluster.simulation().runUntil("every number has come out", 2 * RESUME_MS, () -> seen.cardinality() == written);
        cluster.clientLoop().execute(() -> copiers.forEach(Copier::retire));
    }

    @Override
    void audit() {
        List<Integer> output = readCommitted(OUTPUT).stream()
                .map(record -> numberIn(record, 0))
                .sorted()
                .toList();
        require(
                output.equals(IntStream.range(0, written).boxed().toList()),
                () -> "the output of " + written + " numbers is " + output);
        long consumed = cluster
                .await(
                        "the group's offsets are known",
                        () -> cluster.admin().groups().offsets(GROUP).fetch(partitionsOf(List.of(INPUT))))
                .values()
                .stream()
                .mapToLong(Position::offset)
                .sum();
        require(consumed == written, () -> "the group has committed " + consumed + " of " + written + " records");
    }

    private final class Copier {
        private final String name;
        private TransactionalProducer producer;
        private GroupConsumer consumer;
        private boolean isRetired;

        Copier(String name) {
            this.name = name;
        }

        /** After any abort, too: a new consumer goes back to the committed offsets. */
        void restart() {
            close();
            if (isRetired) return;
            producer = newProducer(name);
            then(producer.init(), error -> afterAWhile(error == ErrorCode.NONE ? this::join : this::restart));
        }

        private void close() {
            if (producer != null) producer.close();
            if (consumer != null) consumer.close(100);
            producer = null;
            consumer = null;
        }

        void retire() {
            isRetired = true;
            close();
        }

        private void join() {
            if (isRetired) return;
            if (consumer != null) consumer.close(100);
            var settings = new TreeMap<>(Map.of(
                    "group.id",
                    GROUP,
                    "group.protocol",
                    groupProtocol,
                    "enable.auto.commit",
                    "false",
                    "auto.offset.reset",
                    "earliest",
                    "max.poll.interval.ms",
                    "1500",
                    "request.timeout.ms",
                    "2500",
                    "retry.backoff.ms",
                    "20",
                    "retry.backoff.max.ms",
                    "300"));
            if (groupProtocol.equals("classic")) {
                settings.putAll(Map.of("session.timeout.ms", "1500", "heartbeat.interval.ms", "200"));
            }
            consumer = cluster.newGroupConsumer(settings);
            consumer.subscribe(List.of(INPUT));
            poll();
        }

        private void poll() {
            if (isRetired) return;
            GroupConsumer member = consumer;
            CompletableFuture<List<ConsumerRecord>> poll = member.poll(500, random.nextInt(1, 10));
            CompletableFuture<Generation> generation = poll.thenApply(records -> member.generation());
            then(generation, error -> {
                if (error != ErrorCode.NONE) {
                    afterAWhile(this::restart);
                } else if (poll.join().isEmpty()) {
                    poll();
                } else {
                    afterAWhile(() -> copy(poll.join(), generation.join()));
                }
            });
        }

        private void copy(List<ConsumerRecord> records, Generation generation) {
            if (isRetired) return;
            var positions = new TreeMap<TopicPartition, Position>();
            for (ConsumerRecord record : records) {
                producer.send(ProducerRecord.of(new TopicPartition(OUTPUT, random.nextInt(3)), null, record.value()));
                positions.put(record.partition(), Position.at(record.offset() + 1));
            }
            perhapsDelayNextRequest();
            then(producer.sendOffsets(GROUP, generation, positions), error -> afterAWhile(this::finish));
        }

        private void finish() {
            if (isRetired) return;
            int fate = isStopping ? Integer.MAX_VALUE : random.nextInt(30);
            tempt();
            if (fate == 0) {
                restart();
            } else if (fate < 3) {
                abort();
            } else {
                then(producer.commit(), error -> afterAWhile(error == ErrorCode.NONE ? this::poll : this::abort));
            }
        }

        private void abort() {
            if (!isRetired) {
                then(producer.abort(), error -> afterAWhile(error == ErrorCode.NONE ? this::join : this::restart));
            }
        }
    }
}
