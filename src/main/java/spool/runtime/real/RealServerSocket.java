package spool.runtime.real;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import spool.runtime.Address;
import spool.runtime.ServerSocket;

/** A listening channel. */
record RealServerSocket(ServerSocketChannel channel, Options options) implements ServerSocket {
    static RealServerSocket bind(Address address, Options options) throws IOException {
        var local = address.host().isEmpty()
                ? new InetSocketAddress(address.port())
                : new InetSocketAddress(InetAddress.getByName(address.host()), address.port());
        ServerSocketChannel channel = ServerSocketChannel.open();
        try {
            channel.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            if (options.receiveBufferBytes() > 0) {
                channel.setOption(StandardSocketOptions.SO_RCVBUF, options.receiveBufferBytes());
            }
            channel.bind(local, options.backlog()).configureBlocking(false);
            return new RealServerSocket(channel, options);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Null when no connection is waiting. */
    RealSocket accept() throws IOException {
        SocketChannel accepted = channel.accept();
        if (accepted == null) return null;
        if (options.sendBufferBytes() > 0) {

            accepted.setOption(StandardSocketOptions.SO_SNDBUF, options.sendBufferBytes());
        }
        return new RealSocket(accepted);
    }

    @Override
    public int port() {
        return channel.socket().getLocalPort();
    }

    @Override
    public void close() {
        Channels.closeQuietly(channel);
    }
}
