package spool.protocol;

/** Something that a schema describes. Its class also has a static {@code read}, and a {@code DEFAULT}. */
public interface Message {
    /** Leaves out the fields that this version lacks. */
    void write(WireWriter out, int version);

    default byte[] toBytes(int version) {
        var out = new WireWriter();
        write(out, version);
        return out.toBytes();
    }
}
