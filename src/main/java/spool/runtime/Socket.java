package spool.runtime;

import java.io.IOException;
import java.nio.ByteBuffer;

/** A TCP connection that never blocks. */
public interface Socket {
    /** Each is reported in every turn for as long as it is true and wanted. */
    interface Events {
        /** There are bytes to read, or the peer has gone and a read will say so. */
        void onReadable();

        void onWritable();
    }

    /** Returns the number of bytes read, which may be 0, or -1 once the peer has closed. */
    int read(ByteBuffer into) throws IOException;

    /** Returns the number of bytes that the socket had room for. */
    int write(ByteBuffer from) throws IOException;

    /** Like {@link #write}, but from a file, with no copy. Fails if the file is closed or ends before the range. */
    long transfer(DiskFile file, long position, long sizeBytes) throws IOException;

    void wantReads(boolean wanted);

    void wantWrites(boolean wanted);

    Address localAddress();

    Address remoteAddress();

    void close();
}
