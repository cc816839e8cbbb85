package spool.interop.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.harness.Await;
import spool.harness.Command;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.JavaClients;
import spool.interop.Topic;

class KcatTest {
    @ParameterizedTest
    @CsvSource({"0, none, false", "1, gzip, false", "all, none, false", "all, gzip, true"})
    void recordsComeBackAsTheyWereSent(String acks, String codec, boolean isIdempotent) {
        Topic topic = Topic.create(1);
        // librdkafka sends a batch as it is unless compressing makes it smaller.
        String tea = "차".repeat(200);

        kcat(topic, "-P", "-Z", "-K:", "-H", "trace=7", "-z", codec)
                .with("-X", "acks=" + acks, "-X", "enable.idempotence=" + isIdempotent)
                .stdin("alice:" + tea + "\n:no key\nno value:\n")
                .run()
                .orThrow();

        Await.until("all are stored", Brokers.PATIENCE, () -> topic.endOffset(0) == 3);
        assertThat(consume(topic, "beginning", "%o|%k|%s|%h\\n"))
                .containsExactly("0|alice|" + tea + "|trace=7", "1|NULL|no key|trace=7", "2|no value|NULL|trace=7");
        assertThat(topic.batches(0).get(0).codec()).hasToString(codec);
        assertThat(topic.batches(0).get(0).hasProducerId()).isEqualTo(isIdempotent);
        assertThat(JavaClients.readAll(topic, 0))
                .map(record -> record.key())
                .containsExactly("alice", null, "no value");
    }

    @Test
    void listsMetadataAndFindsTheFeaturesThatItProbesFor() {
        Topic topic = Topic.create(2);

        Command.Result listing = kcat(topic, "-L", "-d", "feature").run().orThrow();

        assertThat(listing.stdout())
                .contains("at " + topic.broker().address(), "topic \"" + topic.name() + "\" with 2 partitions");
        for (String feature : List.of("MsgVer2", "OffsetTime", "IdempotentProducer", "ZSTD")) {
            assertThat(listing.stderr()).contains("Enabling feature " + feature);
        }
    }

    @Test
    void startsFromATimeOrFromBeforeTheEnd() {
        Topic topic = Topic.create(1);
        topic.append(0, Batches.at(1000, 2000, 3000).build());

        assertThat(consume(topic, "s@1500", "%o at %T\\n")).containsExactly("1 at 2000", "2 at 3000");
        assertThat(consume(topic, "-1", "%o at %T\\n")).containsExactly("2 at 3000");
    }

    private static List<String> consume(Topic topic, String start, String format) {
        return kcat(topic, "-C", "-Z", "-e", "-o", start, "-f", format)
                .with("-X", "check.crcs=true", "-X", "fetch.wait.max.ms=10")
                .run()
                .orThrow()
                .lines();
    }

    private static Command kcat(Topic topic, String... arguments) {
        return Command.of("kcat", "-b", topic.broker().address(), "-t", topic.name())
                .with(arguments);
    }
}
