package spool.protocol;

import java.nio.ByteBuffer;

/** A message of a family, which is stored with its type and version in front so that it can be read back. */
public interface TypedMessage extends Message {
    /** A family's static {@code read}. */
    interface Reader<M> {
        M read(int typeId, WireReader in, int version);
    }

    int typeId();

    int highestVersion();

    default byte[] encode() {
        var out = new WireWriter();
        out.unsignedVarint(typeId());
        out.unsignedVarint(highestVersion());
        write(out, highestVersion());
        return out.toBytes();
    }

    static <M> M decode(ByteBuffer bytes, Reader<M> family) {
        var in = new WireReader(bytes);
        int typeId = in.unsignedVarint();
        return family.read(typeId, in, in.unsignedVarint());
    }
}
