package spool.runtime;

/** A port that this process listens on. */
public interface ServerSocket {
    /** A buffer size of -1 leaves it to the system, which then tunes it for each connection. */
    record Options(int backlog, int sendBufferBytes, int receiveBufferBytes) {}

    /** The port that was bound, which matters when 0 was asked for. */
    int port();

    void close();
}
