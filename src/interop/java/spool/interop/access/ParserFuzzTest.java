package spool.interop.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.config.TopicConfig;
import spool.interop.Batches;
import spool.interop.RawClient;
import spool.interop.Schemas;
import spool.log.BatchValidator;
import spool.protocol.Api;
import spool.protocol.ApiException;
import spool.protocol.MalformedMessageException;
import spool.protocol.Payload;
import spool.protocol.RequestHeader;
import spool.protocol.WireReader;
import spool.record.BatchBuilder;
import spool.record.Buffers;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/**
 * Damaged requests and batches may be refused in one way only, and may cost only what their size explains. A case that
 * hangs fails by the timeout, and a leak by the small heap of {@code make fuzz}.
 */
class ParserFuzzTest {
    private static final int CASES = Integer.getInteger("spool.mutations", 100_000);
    private static final long SEED = Long.getLong("spool.seed", 1);
    private static final int MAX_EXPANDED_BYTES = 1 << 16;
    private static final byte[] EDGES = {0, 1, 2, 0x7f, (byte) 0x80, (byte) 0xfe, (byte) 0xff};
    private static final ThreadMXBean THREAD = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Random random = new Random(SEED);

    @Test
    void requestIsReadOrCalledMalformed() {
        var filler = new FilledRequests(Map.of(
                "name",
                "orders",
                "groupId",
                "g",
                "topicId",
                new UUID(1, 2),
                "records",
                new Payload.InMemory(Batches.at(1, 2).build().bytes())));
        var apis = new HashMap<Integer, Api<?, ?>>();
        var corpus = new ArrayList<byte[]>();
        for (Api<?, ?> api : Schemas.allApis()) {
            apis.put(api.key(), api);
            for (int version = api.lowestVersion(); version <= api.highestVersion(); version++) {
                byte[] frame = RawClient.frameAny(api, filler.of(api), version);
                corpus.add(Arrays.copyOfRange(frame, Integer.BYTES, frame.length));
            }
        }
        fuzz(corpus, MalformedMessageException.class, 64 * 1024, bytes -> {
            var in = new WireReader(bytes);
            RequestHeader header = RequestHeader.read(in);
            Api<?, ?> api = apis.get(header.apiKey());
            if (api == null || !api.hasVersion(header.version())) throw new MalformedMessageException("not served");
            // What is read can be written, since a broker passes some requests on, and quotes others in its answers.
            api.unframeRequest(in, header.version()).toBytes(header.version());
        });
    }

    @Test
    void batchIsAcceptedWholeOrRefusedWithACode() {
        var compression = new Compression();
        var corpus = new ArrayList<byte[]>();
        RecordBatch plain = new BatchBuilder()
                .add(1, "key".getBytes(UTF_8), "value ".repeat(30).getBytes(UTF_8))
                .add(2, null, null)
                .build();
        for (Codec codec : Codec.values()) {
            corpus.add(
                    Buffers.toArray((codec == plain.codec() ? plain : plain.recompress(codec, compression)).bytes()));
        }
        var config = new TopicConfig(
                Map.of("max.decompressed.message.bytes", Integer.toString(MAX_EXPANDED_BYTES)), Map.of());
        var validator = new BatchValidator();
        fuzz(corpus, ApiException.class, 2 << 20, bytes -> {
            RecordBatch batch = validator.validate(
                    ByteBuffer.wrap(random.nextInt(8) == 0 ? bytes : resealed(bytes)), config, true, 0);
            int count = 0;
            for (RecordCursor record = batch.records(compression); record.next(); ) count++;
            assertThat(count).isEqualTo(batch.recordCount());
        });
    }

    /** With its length and checksum put right, so that the damage is met by the checks behind those. */
    private static byte[] resealed(byte[] batch) {
        if (batch.length < RecordBatch.HEADER_BYTES) return batch;
        var crc = new CRC32C();
        crc.update(batch, 21, batch.length - 21);
        return ByteBuffer.wrap(batch.clone())
                .putInt(8, batch.length - 12)
                .putInt(17, (int) crc.getValue())
                .array();
    }

    private void fuzz(
            List<byte[]> corpus,
            Class<? extends RuntimeException> refusal,
            long maxAllocatedBytes,
            Consumer<byte[]> parser) {
        corpus.forEach(sound -> parser.accept(sound.clone()));
        int refused = 0;
        for (int i = 0; i < CASES; i++) {
            byte[] bytes = mutated(corpus);
            long before = THREAD.getCurrentThreadAllocatedBytes();
            try {
                parser.accept(bytes);
            } catch (RuntimeException | AssertionError e) {
                if (!refusal.isInstance(e)) throw new AssertionError(describe(i, bytes), e);
                refused++;
            }
            long allocated = THREAD.getCurrentThreadAllocatedBytes() - before;
            // The first cases also pay for loading classes.
            if (allocated > maxAllocatedBytes + 200L * bytes.length
                    && allocatedBy(parser, bytes, refusal) > maxAllocatedBytes + 200L * bytes.length) {
                throw new AssertionError(describe(i, bytes) + " allocated " + allocated + " bytes");
            }
        }
        assertThat(refused).as("cases refused, of %d", CASES).isBetween(CASES / 10, CASES - CASES / 100);
    }

    private static long allocatedBy(Consumer<byte[]> parser, byte[] bytes, Class<? extends RuntimeException> refusal) {
        long before = THREAD.getCurrentThreadAllocatedBytes();
        try {
            parser.accept(bytes);
        } catch (RuntimeException e) {
            assertThat(e).isInstanceOf(refusal);
        }
        return THREAD.getCurrentThreadAllocatedBytes() - before;
    }

    private static String describe(int index, byte[] bytes) {
        return "Case " + index + " of seed " + SEED + ": " + HexFormat.of().formatHex(bytes);
    }

    private byte[] mutated(List<byte[]> corpus) {
        byte[] bytes = corpus.get(random.nextInt(corpus.size())).clone();
        for (int edits = 1 + random.nextInt(3); edits > 0 && bytes.length > 0; edits--) {
            int at = random.nextInt(bytes.length);
            switch (random.nextInt(6)) {
                case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(Byte.SIZE));
                case 1 -> bytes[at] = (byte) random.nextInt();
                case 2 -> bytes[at] = EDGES[random.nextInt(EDGES.length)];
                case 3 ->
                    Arrays.fill(
                            bytes,
                            at,
                            Math.min(bytes.length, at + 1 + random.nextInt(5)),
                            EDGES[random.nextInt(EDGES.length)]);
                case 4 -> bytes = Arrays.copyOf(bytes, at + random.nextInt(16));
                default -> {
                    byte[] other = corpus.get(random.nextInt(corpus.size()));
                    int from = random.nextInt(other.length);
                    bytes = ByteBuffer.allocate(at + other.length - from)
                            .put(bytes, 0, at)
                            .put(other, from, other.length - from)
                            .array();
                }
            }
        }
        return bytes;
    }
}
