package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.harness.Command;
import spool.interop.Brokers;
import spool.interop.Topic;

/** kafka-python guesses a release from one probe, and then sends the old versions that it ties to that release. */
class PythonClientTest {
    private static final String ROUND_TRIP = """
        import sys
        from kafka import KafkaConsumer, KafkaProducer, TopicPartition

        address, topic, acks, codec = sys.argv[1:]
        producer = KafkaProducer(
            bootstrap_servers=address, acks=int(acks), compression_type=None if codec == 'none' else codec)
        producer.send(topic, b'tea' * 200, key=b'alice', headers=[('trace', b'7')], timestamp_ms=1000)
        producer.send(topic, b'no key', timestamp_ms=2000)
        producer.send(topic, None, key=b'no value', timestamp_ms=3000)
        producer.close()

        partition = TopicPartition(topic, 0)
        consumer = KafkaConsumer(bootstrap_servers=address, fetch_max_wait_ms=10)
        consumer.assign([partition])
        consumer.seek_to_beginning()
        for _, got in zip(range(3), consumer):
            print(got.offset, got.timestamp, got.key, got.value and got.value[:6], got.headers)
        print(consumer.offsets_for_times({partition: 1500})[partition].offset)
        """;

    private static final String ADMINISTER = """
        import sys
        from kafka.admin import KafkaAdminClient, NewPartitions, NewTopic

        address, topic = sys.argv[1:]
        admin = KafkaAdminClient(bootstrap_servers=address)
        print(admin.create_topics([NewTopic(topic, 1, 1, topic_configs={'retention.ms': '60000'})]).topic_errors)
        print(admin.create_partitions({topic: NewPartitions(2)}).topic_errors)
        print(admin.delete_topics([topic]).topic_error_codes)
        """;

    @ParameterizedTest
    @CsvSource({"0, none", "1, gzip", "-1, none"})
    void recordsComeBackAsTheyWereSent(String acks, String codec) {
        Topic topic = Topic.create(1);

        assertThat(python(ROUND_TRIP, topic.name(), acks, codec))
                .containsExactly(
                        "0 1000 b'alice' b'teatea' [('trace', b'7')]",
                        "1 2000 None b'no key' []",
                        "2 3000 b'no value' None []",
                        "1");
        assertThat(topic.batches(0).get(0).codec()).hasToString(codec);
    }

    @Test
    void createsGrowsAndDeletesATopic() {
        String name = Topic.newName();

        assertThat(python(ADMINISTER, name)).hasSize(3).allMatch(line -> line.startsWith("[('" + name + "', 0"));
    }

    /** Debian's interpreter, which is the one that sees Debian's packages. */
    private static List<String> python(String script, String... arguments) {
        return Command.of("/usr/bin/python3", "-c", script, Brokers.shared().address())
                .with(arguments)
                .run()
                .orThrow()
                .lines();
    }
}
