package spool.client;

import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.TopicPartition;

/** Records that a consumer had read are no longer in the log. Its position has moved back to where the log diverges. */
public final class LogTruncationException extends ApiException {
    private static final long serialVersionUID = 1L;

    LogTruncationException(TopicPartition partition, long position, long divergesAt) {
        super(
                ErrorCode.OFFSET_OUT_OF_RANGE,
                "A new leader of " + partition + " lacks offsets " + divergesAt + " to " + (position - 1)
                        + ", which were already read");
    }
}
