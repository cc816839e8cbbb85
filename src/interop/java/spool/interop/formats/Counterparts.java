package spool.interop.formats;

import static spool.interop.formats.Reflection.call;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import spool.interop.Schemas;
import spool.protocol.ErrorCode;
import spool.protocol.Payload;
import spool.protocol.Uuids;
import spool.record.Buffers;

/** Carries a message from Kafka's classes to Spool's by its fields' names, and never by way of bytes. */
final class Counterparts {
    private Counterparts() {}

    static Object ofKafkas(Object value, Type ours) {
        if (value == null) return null;
        if (ours instanceof ParameterizedType list) {
            return ((Collection<?>) value)
                    .stream()
                            .map(item -> ofKafkas(item, list.getActualTypeArguments()[0]))
                            .toList();
        }
        if (ours == ErrorCode.class) return ErrorCode.of((short) value);
        if (ours == int.class || ours == Integer.class) return ((Number) value).intValue();
        if (ours == Payload.class) return new Payload.InMemory((ByteBuffer) call(value, "buffer"));
        if (ours == UUID.class) return Uuids.parse(value.toString());
        if (value instanceof ByteBuffer bytes) return Buffers.toArray(bytes);
        return ours instanceof Class<?> type && type.isRecord() ? struct(value, type) : value;
    }

    /** A field that only the other release has keeps Spool's default. */
    private static Object struct(Object kafkas, Class<?> ours) {
        Object defaults = Schemas.constant(ours.getName(), "DEFAULT");
        Object[] fields = Arrays.stream(ours.getRecordComponents())
                .map(field ->
                        Reflection.method(kafkas.getClass(), field.getName(), 0).isPresent()
                                ? ofKafkas(call(kafkas, field.getName()), field.getGenericType())
                                : valueOf(field, defaults))
                .toArray();
        return Reflection.create(ours, fields);
    }

    /** One of Spool's values as text, which is the same only if every field is. Records compare arrays by identity. */
    static String describe(Object value) {
        if (value instanceof Payload payload) return describe(Buffers.toArray(payload.toBuffer()));
        if (value instanceof byte[] bytes) return "0x" + HexFormat.of().formatHex(bytes);
        if (value instanceof String text) return '"' + text + '"';
        if (value instanceof List<?> items) {
            return items.stream().map(Counterparts::describe).toList().toString();
        }
        if (!(value instanceof Record)) return String.valueOf(value);
        return Arrays.stream(value.getClass().getRecordComponents())
                .map(field -> field.getName() + "=" + describe(valueOf(field, value)))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static Object valueOf(RecordComponent field, Object struct) {
        return Reflection.unchecked(() -> field.getAccessor().invoke(struct));
    }
}
