package spool.log;

import java.nio.ByteBuffer;
import spool.compress.Codec;
import spool.compress.Compression;
import spool.compress.DecompressionException;
import spool.config.TopicConfig;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.record.MalformedBatchException;
import spool.record.RecordBatch;
import spool.record.RecordCursor;

/** The checks that a client's batch must pass before it is stored. Every record is walked. Each worker has its own. */
public final class BatchValidator {
    /** One record is at fault, and the producer is told which. */
    public static final class BadRecordException extends ApiException {
        private static final long serialVersionUID = 1L;

        private final int index;

        BadRecordException(ErrorCode code, int index, String problem) {
            super(code, "Record " + index + " of the batch " + problem);
            this.index = index;
        }

        public int index() {
            return index;
        }
    }

    private static final int MAGIC_END = 17;

    private final Compression compression = new Compression();

    /**
     * Returns the batch to store: as a rule the same bytes, stamped in place.
     *
     * @throws ApiException with the code that Kafka gives for the fault
     */
    public RecordBatch validate(ByteBuffer bytes, TopicConfig config, boolean allowsZstd, long wallMs) {
        TopicConfig.Appends rules = config.appends();
        RecordBatch batch = onlyBatchIn(bytes);
        checkSize(batch, config);
        if (!batch.checksumMatches()) {
            throw new ApiException(ErrorCode.CORRUPT_MESSAGE, "The batch does not match its checksum");
        }
        long maxTimestamp;
        try {
            checkHeader(batch, allowsZstd);
            maxTimestamp = checkRecords(batch, rules, wallMs);
        } catch (MalformedBatchException e) {
            throw invalid("The batch is malformed: " + e.getMessage());
        } catch (DecompressionException e) {
            ErrorCode code = e.isTooLarge() ? ErrorCode.INVALID_RECORD : ErrorCode.CORRUPT_MESSAGE;
            throw new ApiException(code, "The batch can't be decompressed: " + e.getMessage());
        }
        Codec wanted = rules.codec() == null ? batch.codec() : rules.codec();
        if (wanted != batch.codec()) {
            batch = batch.recompress(wanted, compression);
            checkSize(batch, config);
        }
        if (rules.usesLogAppendTime()) {
            batch.stampLogAppendTime(wallMs);
        } else if (batch.maxTimestamp() != maxTimestamp) {
            batch.setMaxTimestamp(maxTimestamp); // The time index trusts it.
        }
        return batch;
    }

    /** All that it has decompressed so far, which is a measure of its work. */
    public long expandedBytes() {
        return compression.expandedBytes();
    }

    private static RecordBatch onlyBatchIn(ByteBuffer bytes) {
        var batch = new RecordBatch(bytes);
        if (bytes.limit() >= MAGIC_END && batch.magic() != RecordBatch.MAGIC) {
            boolean isOlderFormat = batch.magic() == 0 || batch.magic() == 1;
            throw new ApiException(
                    isOlderFormat ? ErrorCode.INVALID_RECORD : ErrorCode.CORRUPT_MESSAGE,
                    "The batch has magic " + batch.magic() + ", but only 2 is supported");
        }
        if (bytes.limit() < RecordBatch.HEADER_BYTES || batch.sizeBytes() > bytes.limit()) {
            throw invalid("There is no whole batch");
        }
        if (!batch.hasSoundHeader()) {
            throw new ApiException(ErrorCode.CORRUPT_MESSAGE, "The batch has an impossible length");
        }
        if (batch.sizeBytes() < bytes.limit()) throw invalid("A request may hold only one batch for each partition");
        return batch;
    }

    private static void checkSize(RecordBatch batch, TopicConfig config) {
        int size = batch.sizeBytes();
        if (size > config.appends().maxMessageBytes()) {
            throw new ApiException(
                    ErrorCode.MESSAGE_TOO_LARGE,
                    "The batch has " + size + " bytes, and max.message.bytes is "
                            + config.appends().maxMessageBytes());
        }
        if (size > config.segments().maxBytes()) {
            throw new ApiException(
                    ErrorCode.RECORD_LIST_TOO_LARGE,
                    "The batch has " + size + " bytes, and segment.bytes is "
                            + config.segments().maxBytes());
        }
    }

    private static void checkHeader(RecordBatch batch, boolean allowsZstd) {
        if (batch.codec() == Codec.ZSTD && !allowsZstd) {
            throw new ApiException(ErrorCode.UNSUPPORTED_COMPRESSION_TYPE, "zstd needs Produce version 7 or later");
        }
        if (batch.recordCount() <= 0 || batch.lastOffsetDelta() != batch.recordCount() - 1) {
            throw invalid("The batch counts " + batch.recordCount() + " records, up to offset delta "
                    + batch.lastOffsetDelta());
        }
        if (batch.isControl() || batch.hasDeleteHorizon()) {
            throw invalid("Only a broker may write a control batch or a delete horizon");
        }
        if (batch.hasProducerId() && (batch.baseSequence() < 0 || batch.producerEpoch() < 0)) {
            throw invalid("The batch has a producer id, but a negative sequence or epoch");
        }
        if (batch.isTransactional() && !batch.hasProducerId()) {
            throw invalid("The batch is transactional, but has no producer id");
        }
        if (batch.hasLogAppendTime()) {
            throw new ApiException(ErrorCode.INVALID_TIMESTAMP, "Only a broker may stamp the append time");
        }
    }

    /** Returns the latest timestamp. */
    private long checkRecords(RecordBatch batch, TopicConfig.Appends rules, long wallMs) {
        long earliest =
                rules.maxTimestampBeforeMs() == Long.MAX_VALUE ? Long.MIN_VALUE : wallMs - rules.maxTimestampBeforeMs();
        long latest = wallMs + Math.min(rules.maxTimestampAfterMs(), Long.MAX_VALUE - wallMs);
        long maxTimestamp = RecordBatch.NO_TIMESTAMP;
        RecordCursor record = batch.records(compression, rules.maxDecompressedBytes());
        for (int index = 0; record.next(); index++) {
            long timestamp = record.timestamp();
            if (record.offsetDelta() != index) {
                throw new BadRecordException(
                        ErrorCode.INVALID_RECORD, index, "has offset delta " + record.offsetDelta());
            }
            if (rules.isCompacted() && !record.hasKey()) {
                throw new BadRecordException(ErrorCode.INVALID_RECORD, index, "has no key, and the topic is compacted");
            }
            if ((timestamp < earliest || timestamp > latest)
                    && timestamp != RecordBatch.NO_TIMESTAMP
                    && !rules.usesLogAppendTime()) {
                throw new BadRecordException(
                        ErrorCode.INVALID_TIMESTAMP,
                        index,
                        "has time " + timestamp + ", too far from the broker's " + wallMs);
            }
            maxTimestamp = Math.max(maxTimestamp, timestamp);
        }
        return maxTimestamp;
    }

    private static ApiException invalid(String message) {
        return new ApiException(ErrorCode.INVALID_RECORD, message);
    }
}
