package spool.coordinator;

import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/**
 * The newest connection that one producer has used. In the older transaction protocol, nothing else can tell a request
 * that was delayed, and has since been sent again, from one that is meant for the next transaction (KAFKA-17754).
 */
public final class ConnectionFence {
    /** Not for the wire. The connection is to be closed: if anybody is still there, they connect anew and ask again. */
    public static final ErrorCode REPLACED = ErrorCode.NETWORK_EXCEPTION;

    private long newestMs = Long.MIN_VALUE;

    public void use(long connectedAtMs) {
        newestMs = Math.max(newestMs, connectedAtMs);
    }

    /** @throws ApiException if the producer has since used a newer connection */
    public void admit(long connectedAtMs) {
        if (connectedAtMs < newestMs) throw new ApiException(REPLACED, null);
        use(connectedAtMs);
    }
}
