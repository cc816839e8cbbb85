package spool.generator;

import java.util.List;

/**
 * One schema file.
 *
 * @param messages an API's request and response, a family's members, or the one message
 * @param structs the structures that those messages contain
 */
record Schema(Kind kind, String name, List<String> comment, List<Struct> messages, List<Struct> structs) {
    enum Kind {
        API,
        FAMILY,
        MESSAGE
    }

    /** @param id an API's key or a family member's type */
    record Header(int id, Versions versions, Versions flexible) {}

    record Struct(String name, Header header, List<Field> fields) {}

    record Field(
            Type type,
            boolean isArray,
            String name,
            Versions versions,
            Versions nullable,
            int tag,
            String defaultText) {
        static final int UNTAGGED = -1;

        boolean isTagged() {
            return tag != UNTAGGED;
        }

        String javaType() {
            return isArray ? "List<" + type.boxed() + ">" : type.java();
        }

        String defaultValue() {
            if (defaultText == null) return isArray ? "List.of()" : type.zero();
            if (defaultText.equals("null")) return defaultText;
            return switch (type.java()) {
                case "long" -> defaultText + "L";
                case "String" -> '"' + defaultText + '"';
                default -> defaultText;
            };
        }
    }
}
