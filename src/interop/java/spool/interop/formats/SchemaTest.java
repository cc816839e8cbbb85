package spool.interop.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.formats.Counterparts.describe;
import static spool.interop.formats.Reflection.call;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import spool.interop.RawClient;
import spool.interop.Schemas;
import spool.interop.formats.KafkaRelease.Direction;
import spool.interop.formats.KafkaRelease.KafkaApi;
import spool.protocol.Api;
import spool.protocol.ErrorCode;
import spool.protocol.Message;
import spool.protocol.Payload;
import spool.protocol.RequestHeader;
import spool.protocol.WireReader;

/** Every API that has a schema, at every version, against the release of Kafka that has that version. */
class SchemaTest {
    private static final int SAMPLES = 24;
    private static final int CORRELATION_ID = 0x01020304;
    private static final String CLIENT_ID = "고객-1";

    static List<Api<?, ?>> apis() {
        return Schemas.kafkaApis();
    }

    @ParameterizedTest
    @MethodSource("apis")
    void versionsRunFromTheOldReleasesLowestToTheLatestsHighest(Api<?, ?> api) {
        KafkaApi latest = KafkaRelease.LATEST.api(api.key()).orElseThrow();
        KafkaApi oldest = KafkaRelease.OLD.api(api.key()).orElse(latest);

        assertThat(api.toString()).isEqualTo(latest.name());
        assertThat(api.lowestVersion()).isEqualTo(oldest.lowestVersion());
        assertThat(api.highestVersion()).isEqualTo(latest.highestVersion());
    }

    @ParameterizedTest
    @MethodSource("apis")
    void framesAreKafkasByteForByte(Api<?, ?> api) {
        eachMessage(api, false, (wire, kafkas) -> {
            Message ours = wire.counterpart(kafkas);

            assertThat(wire.ourFrame(ours)).as(() -> wire + " of " + kafkas).isEqualTo(wire.kafkasFrame(kafkas));
            assertThat(describe(wire.counterpart(wire.kafkaReads(ours, kafkas.getClass()))))
                    .as("%s, as Kafka reads it", wire)
                    .isEqualTo(describe(ours));
            assertReadsAsKafkaMeantIt(wire, kafkas);
        });
    }

    @ParameterizedTest
    @MethodSource("apis")
    void tagsFromANewerReleaseAreSkipped(Api<?, ?> api) {
        eachMessage(api, true, SchemaTest::assertReadsAsKafkaMeantIt);
    }

    @Test
    void errorCodesHaveKafkasNumbersAndNamesAndAreRetriedAlike() {
        assertThat(ErrorCode.values()).hasSameSizeAs(Errors.values());
        for (Errors kafkas : Errors.values()) {
            ErrorCode ours = ErrorCode.of(kafkas.code());

            assertThat(ours.name()).isEqualTo(kafkas.name());
            assertThat(ours.code()).isEqualTo(kafkas.code());
            assertThat(ours.isRetriable()).as(ours.name()).isEqualTo(kafkas.exception() instanceof RetriableException);
        }
    }

    /** Fields that the version lacks are compared too, and so must have Kafka's defaults. */
    private static void assertReadsAsKafkaMeantIt(Wire<?, ?> wire, Object kafkas) {
        assertThat(describe(wire.weRead(wire.kafkasFrame(kafkas))))
                .as("%s, as Spool reads it", wire)
                .isEqualTo(describe(wire.counterpart(kafkas)));
    }

    private static void eachMessage(Api<?, ?> api, boolean withUnknownTags, BiConsumer<Wire<?, ?>, Object> check) {
        var random = new Random(api.key());
        KafkaApi latest = KafkaRelease.LATEST.api(api.key()).orElseThrow();
        for (int version = api.lowestVersion(); version <= api.highestVersion(); version++) {
            KafkaApi kafka = version >= latest.lowestVersion()
                    ? latest
                    : KafkaRelease.OLD.api(api.key()).orElseThrow();
            for (Direction direction : Direction.values()) {
                var messages = new RandomMessages(kafka.release(), api + direction.suffix(), version, random);
                var wire = new Wire<>(api, kafka, direction, version);
                for (int i = 0; i < (withUnknownTags ? 2 : SAMPLES); i++) {
                    check.accept(wire, messages.next(withUnknownTags));
                }
            }
        }
    }

    /** One version of a request or response, as each side writes and reads it. */
    private record Wire<Q extends Message, R extends Message>(
            Api<Q, R> api, KafkaApi kafka, Direction direction, int version) {
        Message counterpart(Object kafkas) {
            String name = api.getClass().getName() + "$" + direction.suffix();
            return (Message) Counterparts.ofKafkas(kafkas, Reflection.unchecked(() -> Class.forName(name)));
        }

        @SuppressWarnings("unchecked") // The counterpart is of this API's own class.
        byte[] ourFrame(Message message) {
            List<Payload> pieces = direction == Direction.REQUEST
                    ? api.frameRequest((Q) message, version, CORRELATION_ID, CLIENT_ID)
                    : api.frameResponse((R) message, version, CORRELATION_ID);
            return RawClient.join(pieces);
        }

        byte[] kafkasFrame(Object message) {
            Object header = Reflection.create(kafka.release().type("message." + direction.suffix() + "HeaderData"));
            call(header, "setCorrelationId", CORRELATION_ID);
            if (direction == Direction.REQUEST) {
                call(header, "setRequestApiKey", (short) api.key());
                call(header, "setRequestApiVersion", (short) version);
                call(header, "setClientId", CLIENT_ID);
            }
            byte[] head = kafka.release().write(header, kafka.headerVersion(direction, version));
            byte[] body = kafka.release().write(message, version);
            return ByteBuffer.allocate(Integer.BYTES + head.length + body.length)
                    .putInt(head.length + body.length)
                    .put(head)
                    .put(body)
                    .array();
        }

        Object kafkaReads(Message ours, Class<?> kafkasType) {
            return kafka.release().read(kafkasType, ours.toBytes(version), version);
        }

        Message weRead(byte[] frame) {
            var in = new WireReader(frame);
            in.int32();
            Message message;
            if (direction == Direction.REQUEST) {
                assertThat(RequestHeader.read(in))
                        .isEqualTo(new RequestHeader(api.key(), version, CORRELATION_ID, CLIENT_ID));
                message = api.unframeRequest(in, version);
            } else {
                assertThat(in.int32()).isEqualTo(CORRELATION_ID);
                message = api.unframeResponse(in, version);
            }
            assertThat(in.remaining()).as("bytes left of %s", this).isZero();
            return message;
        }

        @Override
        public String toString() {
            return api + direction.suffix() + " v" + version;
        }
    }
}
