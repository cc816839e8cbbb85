package spool.client;

import spool.protocol.ApiException;

/** Hears what became of one record. */
public interface SendCallback {
    /** One of the two is null. A record that failed by timing out may have been written all the same. */
    void onCompletion(RecordMetadata written, ApiException failure);
}
