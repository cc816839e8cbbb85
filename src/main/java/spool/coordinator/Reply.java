package spool.coordinator;

import spool.protocol.ApiError;
import spool.protocol.ErrorCode;

/**
 * The way to answer one request, now or in a later operation. The answer leaves once everything that the shard has
 * written so far is committed, so write first. If the shard closes before that, the caller is told so instead.
 */
public interface Reply<T> {
    void send(T answer);

    void refuse(ApiError error);

    default void refuse(ErrorCode error) {
        refuse(ApiError.of(error));
    }
}
