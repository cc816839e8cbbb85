package spool.tools;

import java.lang.reflect.RecordComponent;
import java.util.Base64;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Collectors;
import spool.protocol.Uuids;

/** Writes a generated message, or any field of one, as one line of JSON. */
final class JsonText {
    private JsonText() {}

    static String of(Object value) {
        if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
        if (value instanceof UUID id) return quote(Uuids.format(id));
        if (value instanceof byte[] bytes) return quote(Base64.getEncoder().encodeToString(bytes));
        if (value instanceof List<?> items) {
            return items.stream().map(JsonText::of).collect(Collectors.joining(",", "[", "]"));
        }
        return value instanceof Record message ? fieldsOf(message) : quote(value.toString());
    }

    private static String fieldsOf(Record message) {
        var fields = new StringJoiner(",", "{", "}");
        for (RecordComponent field : message.getClass().getRecordComponents()) {
            try {
                fields.add(quote(field.getName()) + ":" + of(field.getAccessor().invoke(message)));
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("A message's fields are public", e);
            }
        }
        return fields.toString();
    }

    private static String quote(String text) {
        var quoted = new StringBuilder("\"");
        for (char each : text.toCharArray()) {
            if (each == '"' || each == '\\') quoted.append('\\');
            quoted.append(Character.isISOControl(each) ? String.format("\\u%04x", (int) each) : each);
        }
        return quoted.append('"').toString();
    }
}
