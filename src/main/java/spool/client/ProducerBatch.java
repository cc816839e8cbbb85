package spool.client;

import java.util.ArrayList;
import java.util.List;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.protocol.ApiException;
import spool.protocol.TopicPartition;
import spool.record.BatchBuilder;
import spool.record.Buffers;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/** Records for one partition that travel, and are retried, together. It takes more until it is first sent. */
final class ProducerBatch {
    final long createdMs;
    int attempts;
    boolean isInFlight;

    private final List<SendCallback> callbacks = new ArrayList<>();
    private BatchBuilder builder;
    private RecordBatch sealed;
    private int plainBytes;

    ProducerBatch(long createdMs, int capacityBytes) {
        this.createdMs = createdMs;
        this.builder = new BatchBuilder(capacityBytes);
    }

    /** The first record always fits. */
    boolean tryAppend(ProducerRecord record, long timestamp, SendCallback callback, int limitBytes) {
        if (builder == null) return false;
        if (!callbacks.isEmpty() && plainBytes + record.maxSizeBytes() > limitBytes) return false;
        plainBytes = builder.add(timestamp, record.key(), record.value(), record.headers())
                .sizeBytes();
        callbacks.add(callback);
        return true;
    }

    /** Before compression. This is what it is charged to {@code buffer.memory}. */
    int plainBytes() {
        return plainBytes;
    }

    int recordCount() {
        return callbacks.size();
    }

    /** Closes the batch to further records, if it is still open. */
    RecordBatch seal(Codec codec, Compression compression) {
        if (sealed == null) sealed = builder.build(codec, compression);
        builder = null;
        return sealed;
    }

    RecordBatch sealed() {
        return sealed;
    }

    /** Two batches that take this one's place, and its sequence numbers. */
    List<ProducerBatch> split(Compression compression) {
        var halves =
                List.of(new ProducerBatch(createdMs, plainBytes / 2), new ProducerBatch(createdMs, plainBytes / 2));
        RecordCursor cursor = sealed.records(compression);
        for (int i = 0; cursor.next(); i++) {
            ProducerBatch half = halves.get(i < recordCount() / 2 ? 0 : 1);
            half.builder.add(
                    cursor.timestamp(),
                    Buffers.toArray(cursor.key()),
                    Buffers.toArray(cursor.value()),
                    cursor.headers());
            half.callbacks.add(callbacks.get(i));
        }
        int sequence = sealed.baseSequence();
        for (ProducerBatch half : halves) {
            half.attempts = attempts;
            half.plainBytes = half.builder.sizeBytes();
            half.seal(sealed.codec(), compression);
            if (sealed.hasProducerId()) {
                half.sealed.stampProducer(
                        sealed.producerId(), sealed.producerEpoch(), sequence, sealed.isTransactional());
            }
            sequence = RecordBatch.sequenceAfter(sequence, half.recordCount());
        }
        return halves;
    }

    void succeed(TopicPartition partition, long baseOffset) {
        for (int i = 0; i < callbacks.size(); i++) {
            long offset = baseOffset < 0 ? RecordMetadata.NO_OFFSET : baseOffset + i;
            callbacks.get(i).onCompletion(new RecordMetadata(partition, offset), null);
        }
    }

    void fail(ApiException failure) {
        for (SendCallback callback : callbacks) callback.onCompletion(null, failure);
    }
}
