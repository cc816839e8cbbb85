package spool.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import spool.runtime.Refusal;

/** How the console shows a key, a value or a header. Each stands for the class of Kafka's that has its name. */
enum Deserializer {
    BYTES(0, "String", "ByteArray", "Bytes", "ByteBuffer", "UUID"),
    SHORT(Short.BYTES, "Short"),
    INTEGER(Integer.BYTES, "Integer"),
    LONG(Long.BYTES, "Long"),
    FLOAT(Float.BYTES, "Float"),
    DOUBLE(Double.BYTES, "Double");

    private static final String PACKAGE = "org.apache.kafka.common.serialization.";

    private final int sizeBytes;
    private final List<String> types;

    Deserializer(int sizeBytes, String... types) {
        this.sizeBytes = sizeBytes;
        this.types = List.of(types);
    }

    static Deserializer of(FormatProperties properties, String property) {
        String className = properties.text(property, null);
        if (className == null) return BYTES;
        for (Deserializer each : values()) {
            for (String type : each.types) {
                if (className.strip().equals(PACKAGE + type + "Deserializer")) return each;
            }
        }
        throw new Refusal("Can't load " + className + " as " + property + ": only those of " + PACKAGE
                + "* for text, bytes and numbers are known");
    }

    /** Throws {@link IllegalArgumentException} if the bytes are no number of this kind. */
    byte[] show(byte[] bytes) {
        if (this == BYTES) return bytes;
        if (bytes.length != sizeBytes) {
            throw new IllegalArgumentException(
                    types.get(0) + "Deserializer needs " + sizeBytes + " bytes, not " + bytes.length);
        }
        var number = ByteBuffer.wrap(bytes);
        String text = switch (this) {
            case SHORT -> Short.toString(number.getShort());
            case INTEGER -> Integer.toString(number.getInt());
            case FLOAT -> Float.toString(number.getFloat());
            case DOUBLE -> Double.toString(number.getDouble());
            default -> Long.toString(number.getLong());
        };
        return text.getBytes(UTF_8);
    }
}
