package spool.client;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import spool.compress.Codec;
import spool.config.Setting;
import spool.config.ValueType;
import spool.runtime.Refusal;

/** A producer's settings, under Kafka's names. A bad one is a {@link Refusal}. */
public final class ProducerConfig {
    /** A broker remembers this many of a producer's batches in each partition. */
    private static final int MAX_IDEMPOTENT_IN_FLIGHT = 5;

    public static final Setting<String> ACKS =
            new Setting<>("acks", ValueType.oneOf("all", "-1", "0", "1"), "all", "Who must have a record first.");
    public static final Setting<Boolean> IDEMPOTENCE = new Setting<>(
            "enable.idempotence", ValueType.BOOLEAN, null, "Whether retries are numbered. On, unless ruled out.");
    public static final Setting<String> COMPRESSION =
            new Setting<>("compression.type", ValueType.TEXT, "none", "The codec for batches.");
    public static final Setting<Integer> BATCH_SIZE =
            new Setting<>("batch.size", ValueType.intFrom(0), "16384", "A full batch's bytes, before compression.");
    public static final Setting<Integer> LINGER_MS =
            new Setting<>("linger.ms", ValueType.intFrom(0), "5", "How long a batch may wait to fill.");
    public static final Setting<Long> BUFFER_MEMORY =
            new Setting<>("buffer.memory", ValueType.longFrom(1), "33554432", "Bytes that may await an outcome.");
    public static final Setting<Integer> MAX_REQUEST_SIZE =
            new Setting<>("max.request.size", ValueType.intFrom(1), "1048576", "Bounds a request, and so a record.");
    public static final Setting<Integer> MAX_IN_FLIGHT = new Setting<>(
            "max.in.flight.requests.per.connection", ValueType.intFrom(1), "5", "Unanswered requests to a broker.");
    public static final Setting<Integer> RETRIES =
            new Setting<>("retries", ValueType.intFrom(0), "2147483647", "How often a batch may be sent again.");
    public static final Setting<Integer> DELIVERY_TIMEOUT_MS =
            new Setting<>("delivery.timeout.ms", ValueType.intFrom(1), "120000", "How long a batch is retried.");
    public static final Setting<Long> MAX_BLOCK_MS =
            new Setting<>("max.block.ms", ValueType.longFrom(0), "60000", "How long a record waits for its topic.");

    public static final Setting<String> TRANSACTIONAL_ID =
            new Setting<>("transactional.id", ValueType.TEXT, null, "What a transactional producer is known by.");
    public static final Setting<Integer> TRANSACTION_TIMEOUT_MS = new Setting<>(
            "transaction.timeout.ms", ValueType.intFrom(1), "60000", "How long a transaction may stay open.");
    public static final Setting<Integer> TRANSACTION_VERSION = new Setting<>(
            "transaction.version", ValueType.intBetween(0, 2), "2", "The newest protocol that it may use.");

    public static final List<Setting<?>> ALL = List.of(
            ACKS,
            IDEMPOTENCE,
            COMPRESSION,
            BATCH_SIZE,
            LINGER_MS,
            BUFFER_MEMORY,
            MAX_REQUEST_SIZE,
            MAX_IN_FLIGHT,
            RETRIES,
            DELIVERY_TIMEOUT_MS,
            MAX_BLOCK_MS,
            TRANSACTIONAL_ID,
            TRANSACTION_TIMEOUT_MS,
            TRANSACTION_VERSION);

    final ClientConfig client;
    final int acks;
    final boolean isIdempotent;
    final Codec codec;
    final int batchBytes;
    final int lingerMs;
    final long bufferMemoryBytes;
    final int maxRequestBytes;
    final int maxInFlight;
    final int retries;
    final int deliveryTimeoutMs;
    final long maxBlockMs;
    final String transactionalId;
    final int transactionTimeoutMs;
    final int transactionVersion;

    public ProducerConfig(Map<String, String> given) {
        client = new ClientConfig(given);
        acks = ACKS.in(given).equals("all") ? -1 : Integer.parseInt(ACKS.in(given));
        codec = parseCodec(COMPRESSION.in(given));
        maxRequestBytes = MAX_REQUEST_SIZE.in(given);
        batchBytes = Math.min(BATCH_SIZE.in(given), maxRequestBytes);
        lingerMs = LINGER_MS.in(given);
        bufferMemoryBytes = BUFFER_MEMORY.in(given);
        maxInFlight = MAX_IN_FLIGHT.in(given);
        retries = RETRIES.in(given);
        deliveryTimeoutMs = DELIVERY_TIMEOUT_MS.in(given);
        maxBlockMs = Math.min(MAX_BLOCK_MS.in(given), Integer.MAX_VALUE);
        transactionalId = TRANSACTIONAL_ID.in(given);
        transactionTimeoutMs = TRANSACTION_TIMEOUT_MS.in(given);
        transactionVersion = TRANSACTION_VERSION.in(given);
        if (lingerMs >= deliveryTimeoutMs) throw new Refusal("linger.ms must be less than delivery.timeout.ms");

        boolean mayBeIdempotent = acks == -1 && retries > 0 && maxInFlight <= MAX_IDEMPOTENT_IN_FLIGHT;
        isIdempotent = Objects.requireNonNullElse(IDEMPOTENCE.in(given), mayBeIdempotent);
        if (isIdempotent && !mayBeIdempotent) {
            throw new Refusal("enable.idempotence needs acks=all, retries above 0, and at most "
                    + MAX_IDEMPOTENT_IN_FLIGHT + " as " + MAX_IN_FLIGHT.name());
        }
        if (transactionalId != null && !isIdempotent) throw new Refusal("transactional.id needs enable.idempotence");
    }

    private static Codec parseCodec(String name) {
        return Codec.named(name)
                .orElseThrow(() -> new Refusal("Invalid value '" + name + "' for compression.type: it must be one of "
                        + Arrays.toString(Codec.values())));
    }

    public int maxRequestBytes() {
        return maxRequestBytes;
    }
}
