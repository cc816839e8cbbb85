package spool.generator;

/**
 * A type on the wire, and its counterpart in Java.
 *
 * @param codec the name of the method that reads it in {@code WireReader}, and writes it in {@code WireWriter}
 */
record Type(Shape shape, String codec, String java, String boxed, String zero) {
    enum Shape {
        PRIMITIVE,
        FIXED,
        /** Has a length before it, which can say "null". */
        SIZED,
        STRUCT
    }

    static Type named(String name) {
        return switch (name) {
            case "bool" -> new Type(Shape.PRIMITIVE, name, "boolean", "Boolean", "false");
            case "int8", "int16", "uint16", "int32" -> new Type(Shape.PRIMITIVE, name, "int", "Integer", "0");
            case "int64" -> new Type(Shape.PRIMITIVE, name, "long", "Long", "0L");
            case "float64" -> new Type(Shape.PRIMITIVE, name, "double", "Double", "0.0");
            case "uuid" -> new Type(Shape.FIXED, name, "UUID", "UUID", "Uuids.ZERO");
            case "error" -> new Type(Shape.FIXED, name, "ErrorCode", "ErrorCode", "ErrorCode.NONE");
            case "string" -> new Type(Shape.SIZED, name, "String", "String", "\"\"");
            case "bytes" -> new Type(Shape.SIZED, name, "byte[]", "byte[]", "new byte[0]");
            case "records" -> new Type(Shape.SIZED, name, "Payload", "Payload", "Payload.EMPTY");
            default -> struct(name);
        };
    }

    private static Type struct(String name) {
        if (!Character.isUpperCase(name.charAt(0))) throw new IllegalArgumentException("unknown type " + name);
        return new Type(Shape.STRUCT, name, name, name, name + ".DEFAULT");
    }
}
