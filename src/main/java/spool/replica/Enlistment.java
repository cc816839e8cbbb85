package spool.replica;

import java.util.function.Consumer;
import spool.protocol.ErrorCode;

/** A way to make sure that a transaction's coordinator will send a marker to some partition. */
public interface Enlistment {
    /** Call it on the partition's worker, where the answer comes in a later task. */
    void request(Consumer<ErrorCode> onAnswer);
}
