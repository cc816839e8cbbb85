package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.from;
import static spool.interop.Topic.only;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import spool.interop.Batches;
import spool.interop.Brokers;
import spool.interop.RawClient;
import spool.interop.Schemas;
import spool.interop.Topic;
import spool.protocol.Api;
import spool.protocol.ApiVersions;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;
import spool.protocol.ListOffsets;
import spool.protocol.Message;
import spool.protocol.Metadata;
import spool.protocol.Produce;

class ProtocolTest extends SharedConnection {
    private static final ApiVersions.Request HELLO =
            ApiVersions.Request.DEFAULT.withClientSoftwareName("raw").withClientSoftwareVersion("1");

    @Test
    void advertisesKafkasApisAloneEachOverItsWholeRange() {
        assertThat(advertised().get(Produce.API.key()).minVersion())
                .as("librdkafka compresses nothing unless Produce starts at 0")
                .isZero();
        Brokers.assumeSpool("Kafka has more APIs, and fewer old versions");

        assertThat(advertised().values())
                .hasSizeGreaterThanOrEqualTo(13)
                .isSubsetOf(Schemas.kafkaApis().stream()
                        .map(api -> new ApiVersions.VersionRange(api.key(), api.lowestVersion(), api.highestVersion()))
                        .toList());
    }

    @Test
    void everyVersionOfEveryAdvertisedApiAnswersAnEmptyRequest() {
        Set<Integer> keys = advertised().keySet();
        for (Api<?, ?> api : Schemas.kafkaApis()) {
            // An empty produce has acks=0, and so no answer. ProduceTest goes through its versions.
            if (!keys.contains(api.key()) || api == Produce.API) continue;
            for (int version : versionsOf(api)) {
                assertThat(answerToEmptyRequest(api, version))
                        .as("%s v%d", api, version)
                        .isNotNull();
            }
        }
    }

    @SuppressWarnings("unchecked") // The constant is of this API's own class.
    private static <Q extends Message> Message answerToEmptyRequest(Api<Q, ?> api, int version) {
        try (var connection = new RawClient(Brokers.shared())) {
            return connection.call(
                    api, version, (Q) Schemas.constant(api.getClass().getName() + "$Request", "DEFAULT"));
        } catch (UncheckedIOException e) {
            throw new AssertionError(api + " v" + version + " got no answer", e);
        }
    }

    @Test
    void apiVersionsFromTheFutureIsToldOurRangeAndMayAskAgain() {
        client.write(RawClient.join(ApiVersions.API.frameRequest(HELLO, 99, 7, "raw")));

        ApiVersions.Response refusal = client.receive(ApiVersions.API, 0, 7);

        assertThat(refusal.errorCode()).isEqualTo(ErrorCode.UNSUPPORTED_VERSION);
        assertThat(refusal.apiKeys())
                .contains(new ApiVersions.VersionRange(ApiVersions.API.key(), 0, ApiVersions.API.highestVersion()));
        assertThat(client.call(ApiVersions.API, 3, HELLO).errorCode()).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void featuresWhoseRangeStartsAtZeroAreKeptFromClientsThatWouldThrow() {
        assertThat(client.call(ApiVersions.API, 3, HELLO).supportedFeatures())
                .noneMatch(feature -> feature.minVersion() == 0);
    }

    @Test
    void spareBytesAfterARequestAreIgnored() {
        byte[] frame = RawClient.join(Metadata.API.frameRequest(Metadata.Request.DEFAULT, 9, 7, "raw"));
        var padded = ByteBuffer.allocate(frame.length + 3).put(frame);

        client.write(padded.putInt(0, padded.capacity() - Integer.BYTES).array());

        assertThat(client.receive(Metadata.API, 9, 7).brokers()).hasSize(1);
        assertThat(client.call(ApiVersions.API, HELLO).errorCode()).isEqualTo(ErrorCode.NONE);
    }

    @Test
    void noReplyOvertakesAParkedFetch() {
        Topic topic = Topic.create(1);

        var fetch = client.send(Fetch.API, 12, topic.fetchRequest(from(0, 0)).withMaxWaitMs(200));
        var metadata = client.send(Metadata.API, 12, topic.metadataRequest());
        var refused = client.send(
                Produce.API, 9, topic.produceRequest(5, Batches.of("lost").bytes()));

        assertThat(Batches.in(only(fetch.get()))).isEmpty();
        assertThat(only(metadata.get().topics()).name()).isEqualTo(topic.name());
        assertThat(only(refused.get()).errorCode()).isEqualTo(ErrorCode.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void pipelinedProducesAreAppliedInOrderAndSeenByTheRequestBehindThem() {
        Topic topic = Topic.create(1);
        List<String> values =
                IntStream.range(0, 200).mapToObj(Integer::toString).toList();

        var replies = values.stream()
                .map(value -> client.send(
                        Produce.API,
                        9,
                        topic.produceRequest(0, Batches.of(value).bytes())))
                .toList();
        var fetch = client.send(Fetch.API, 12, topic.fetchRequest(from(0, 0)));

        assertThat(replies)
                .map(reply -> Long.toString(only(reply.get()).baseOffset()))
                .isEqualTo(values);
        assertThat(Batches.values(only(fetch.get()))).isEqualTo(values);
    }

    @Test
    void refusalsNameThePartitionAtEveryVersion() {
        Topic topic = Topic.create(1);
        var unknown = ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;

        for (int version : versionsFrom(3, Produce.API)) {
            var result = only(client.call(
                    Produce.API,
                    version,
                    topic.produceRequest(7, Batches.of("lost").bytes())));
            assertThat(List.of(result.index(), result.errorCode(), result.baseOffset()))
                    .isEqualTo(List.of(7, unknown, -1L));
        }
        for (int version : versionsFrom(4, Fetch.API)) {
            var result = only(client.call(Fetch.API, version, topic.fetchRequest(from(7, 0))));
            assertThat(List.of(result.partitionIndex(), result.errorCode(), result.highWatermark()))
                    .isEqualTo(List.of(7, unknown, -1L));
            assertThat(result.records()).as("librdkafka fails on null records").isNotNull();
        }
        for (int version : versionsOf(ListOffsets.API)) {
            var result = only(client.call(ListOffsets.API, version, topic.offsetRequest(Topic.at(7, Topic.LATEST))));
            assertThat(List.of(result.partitionIndex(), result.errorCode(), result.offset()))
                    .isEqualTo(List.of(7, unknown, -1L));
        }
    }
}
