package spool.harness;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Hands out free loopback ports. */
public final class Ports {
    public static final String HOST = "127.0.0.1";

    // Below the range that the kernel gives to outgoing connections, so that none takes a restarting broker's port.
    private static final int FIRST = 12_000;
    private static final int END = 32_000;
    private static final int ATTEMPTS = 1000;
    private static final Set<Integer> TRIED = ConcurrentHashMap.newKeySet();

    private Ports() {}

    /** A port that is free now, and that this JVM is never given again. */
    public static int free() {
        return new Random()
                .ints(ATTEMPTS, FIRST, END)
                .filter(port -> TRIED.add(port) && canBind(port))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No free port on " + HOST));
    }

    private static boolean canBind(int port) {
        try (var socket = ServerSocketChannel.open()) {
            socket.bind(new InetSocketAddress(HOST, port));
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
