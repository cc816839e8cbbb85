package spool.coordinator;

import java.nio.ByteBuffer;
import java.util.function.ToIntFunction;
import spool.protocol.Message;
import spool.protocol.TypedMessage;
import spool.protocol.WireReader;
import spool.protocol.WireWriter;

/**
 * The layout that Kafka gives all coordinators' records: a key starts with its type, and a value with its version.
 *
 * @param keys a family whose messages have only version 0, since compaction compares keys as bytes
 * @param values a family with the same type numbers
 * @param versionOf chooses the version in which a value is written
 */
public record RecordFormat<K extends TypedMessage, V extends TypedMessage>(
        TypedMessage.Reader<K> keys, TypedMessage.Reader<V> values, ToIntFunction<V> versionOf) {
    public byte[] encodeKey(K key) {
        return encode(key.typeId(), key, 0);
    }

    /** Null stays null. */
    public byte[] encodeValue(V value) {
        if (value == null) return null;
        int version = versionOf.applyAsInt(value);
        return encode(version, value, version);
    }

    private static byte[] encode(int prefix, Message message, int version) {
        var out = new WireWriter();
        out.int16(prefix);
        message.write(out, version);
        return out.toBytes();
    }

    public void replay(ByteBuffer keyBytes, ByteBuffer valueBytes, StateMachine<K, V> state) {
        var keyIn = new WireReader(keyBytes);
        int type = keyIn.int16();
        K key = keys.read(type, keyIn, 0);
        if (valueBytes == null) {
            state.replay(key, null);
        } else {
            var valueIn = new WireReader(valueBytes);
            state.replay(key, values.read(type, valueIn, valueIn.int16()));
        }
    }
}
