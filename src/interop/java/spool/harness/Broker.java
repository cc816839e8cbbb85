package spool.harness;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Properties;

/** One node of a {@link Cluster}. Its port and its data outlast its processes. */
public final class Broker {
    private static final Duration PATIENCE = Duration.ofSeconds(100);

    /** Metadata v1 for no topics: size, API key, version, correlation id, an empty client id, an empty array. */
    private static final byte[] METADATA_REQUEST =
            HexFormat.of().parseHex("0000000e" + "0003" + "0001" + "00000001" + "0000" + "00000000");

    private final Product product;
    private final int id;
    private final int port;
    private final Path directory;
    private final Properties settings = new Properties();
    private Child process;

    Broker(Product product, int id, int port, Path directory) {
        this.product = product;
        this.id = id;
        this.port = port;
        this.directory = Io.unchecked(() -> Files.createDirectories(directory));
        set("log.dirs", dataDirectory().toString());
    }

    /** Counted from 1. It is the {@code node.id} wherever the harness has to set one. */
    public int id() {
        return id;
    }

    public int port() {
        return port;
    }

    /** {@code host:port}, for clients. */
    public String address() {
        return Ports.HOST + ":" + port;
    }

    public Path dataDirectory() {
        return directory.resolve("data");
    }

    public Path settingsFile() {
        return directory.resolve("server.properties");
    }

    public String setting(String name) {
        return settings.getProperty(name);
    }

    /** Changes a setting, from the next launch on. */
    public Broker set(String name, String value) {
        settings.setProperty(name, value);
        try (OutputStream file = Files.newOutputStream(settingsFile())) {
            settings.store(file, null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
    }

    /** The latest process, live or not: its pid, CPU time, resident memory and output. */
    public Child process() {
        if (process == null) throw new IllegalStateException("Node " + id + " was never launched");
        return process;
    }

    public boolean isRunning() {
        return process != null && process.isAlive();
    }

    /** Launches the node, for the first time or after a stop or a kill, and waits until it answers. */
    public void start() {
        launch();
        awaitBrokers(1);
    }

    /** Launches the node without waiting. */
    public void launch() {
        if (isRunning()) throw new IllegalStateException("Node " + id + " is already running");
        discardProcess();
        process = product.launch(settingsFile()).in(directory).start();
    }

    /** Waits until this node answers a Metadata request, and lists at least that many brokers. */
    public void awaitBrokers(int count) {
        process().await("node " + id + " lists " + count + " broker(s)", PATIENCE, () -> listedBrokers() >= count);
    }

    private int listedBrokers() {
        try (var socket = new Socket(Ports.HOST, port)) {
            socket.setSoTimeout((int) PATIENCE.toMillis());
            socket.getOutputStream().write(METADATA_REQUEST);
            var reply = new DataInputStream(socket.getInputStream());
            var body = ByteBuffer.allocate(reply.readInt());
            reply.readFully(body.array());
            return body.getInt(Integer.BYTES); // The broker array follows the correlation id.
        } catch (IOException notListeningYet) {
            return 0;
        }
    }

    /** Sends SIGTERM and waits for the exit. */
    public Command.Result stop() {
        process().signal("TERM");
        return process.awaitExit(PATIENCE);
    }

    /** {@code kill -9}. */
    public void kill() {
        process().kill();
    }

    /** A clean stop, then a start. */
    public void restart() {
        stop();
        start();
    }

    /** SIGSTOP: the node falls silent, and its connections stay open. */
    public void freeze() {
        process().signal("STOP");
    }

    public void thaw() {
        process().signal("CONT");
    }

    void discardProcess() {
        if (process != null) process.close();
    }
}
