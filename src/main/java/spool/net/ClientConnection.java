package spool.net;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import spool.protocol.Api;
import spool.protocol.ApiVersions;
import spool.protocol.MalformedMessageException;
import spool.protocol.Message;
import spool.protocol.WireReader;
import spool.runtime.Address;
import spool.runtime.OncePerTurn;
import spool.runtime.Reactor;
import spool.runtime.Socket;
import spool.runtime.Timer;

/**
 * The calling side of one connection. It connects, agrees on versions, and then sends requests in order, as many at
 * once as it is given. Any failure or timeout closes it for good, and fails every call that is not yet answered.
 *
 * <p>Use it on its reactor. Callbacks never run inside {@link #send}.
 */
public final class ClientConnection implements Socket.Events {
    private static final int MAX_RESPONSE_BYTES = 1024 * 1024 * 1024;

    /** The oldest version of the handshake, which every broker understands, and which says all that we need. */
    private static final int HANDSHAKE_VERSION = 0;

    private final Reactor reactor;
    private final Address address;
    private final String clientId;
    private final BufferPool pool;
    private final OncePerTurn write;
    private final Deque<Call<?, ?>> unsent = new ArrayDeque<>();
    private final Deque<Call<?, ?>> inFlight = new ArrayDeque<>();
    private final Deque<Call<?, ?>> oneWay = new ArrayDeque<>();
    private final Map<Integer, ApiVersions.VersionRange> offered = new HashMap<>();

    private Socket socket;
    private FrameReader reader;
    private Outbox outbox;
    private boolean isReady;
    private IOException failure;
    private int nextCorrelationId;

    public ClientConnection(Reactor reactor, Address address, String clientId, BufferPool pool) {
        this.reactor = reactor;
        this.address = address;
        this.clientId = clientId;
        this.pool = pool;
        this.write = new OncePerTurn(reactor, this::write);
        reactor.connect(address, this::onConnected, this::fail);
    }

    /** Sends a request at the highest version that both sides know. The timeout covers connecting too. */
    public <Q extends Message, R extends Message> void send(
            Api<Q, R> api,
            Q request,
            long timeoutMs,
            Consumer<Received<R>> onResponse,
            Consumer<IOException> onFailure) {
        enqueue(new Call<>(api, request, onResponse, onFailure), timeoutMs);
    }

    /** Sends a request that gets no response: a produce with {@code acks=0}. */
    public <Q extends Message> void sendOneWay(
            Api<Q, ?> api, Q request, long timeoutMs, Runnable onSent, Consumer<IOException> onFailure) {
        var call = new Call<>(api, request, null, onFailure);
        call.onSent = onSent;
        enqueue(call, timeoutMs);
    }

    public Address address() {
        return address;
    }

    public boolean isClosed() {
        return failure != null;
    }

    public void close() {
        fail(new IOException("the connection was closed"));
    }

    private void enqueue(Call<?, ?> call, long timeoutMs) {
        if (isClosed()) {
            reactor.defer(() -> call.onFailure.accept(failure));
            return;
        }
        call.timer = reactor.schedule(
                timeoutMs, () -> fail(new SocketTimeoutException("no answer in " + timeoutMs + " ms")));
        unsent.add(call);
        write.request();
    }

    private void onConnected(Socket connected) {
        if (isClosed()) {
            connected.close();
            return;
        }
        socket = connected;
        outbox = new Outbox(socket, reactor);
        reader = new FrameReader(
                socket, pool, MAX_RESPONSE_BYTES, this::onFrame, () -> reactor.execute(() -> socket.wantReads(true)));
        reactor.watch(socket, this);
        new Call<>(ApiVersions.API, ApiVersions.Request.DEFAULT, this::onVersions, e -> {}).start(HANDSHAKE_VERSION);
        write.request();
    }

    private void onVersions(Received<ApiVersions.Response> received) {
        received.response().apiKeys().forEach(range -> offered.put(range.apiKey(), range));
        isReady = true;
        write.request();
    }

    @Override
    public void onWritable() {
        write.request();
    }

    private void write() {
        if (socket == null) return;
        while (isReady && !isClosed() && !unsent.isEmpty()) unsent.remove().startAtBestVersion();
        if (isClosed()) return;
        try {
            outbox.send();
        } catch (IOException e) {
            fail(e);
        }
        if (outbox.unsentBytes() == 0) finishOneWayCalls();
    }

    private void finishOneWayCalls() {
        while (!oneWay.isEmpty()) {
            Call<?, ?> sent = oneWay.remove();
            sent.timer.cancel();
            sent.onSent.run();
        }
    }

    @Override
    public void onReadable() {
        try {
            FrameReader.Outcome outcome = reader.read(true);
            if (outcome == FrameReader.Outcome.REFUSED) socket.wantReads(false);
            if (outcome == FrameReader.Outcome.ENDED) fail(new EOFException("the other side closed the connection"));
        } catch (IOException e) {
            fail(e);
        } catch (MalformedMessageException e) {
            fail(new ProtocolException("the answer is not in Kafka's protocol: " + e.getMessage()));
        }
    }

    private void onFrame(Frame frame) {
        try {
            var in = new WireReader(frame.bytes());
            Call<?, ?> call = inFlight.peek();
            if (call == null || in.int32() != call.correlationId) {
                throw new MalformedMessageException("a response matches no request");
            }
            call.finish(in, frame);
        } finally {
            frame.release();
        }
    }

    private void fail(IOException cause) {
        if (isClosed()) return;
        failure = cause;
        if (socket != null) {
            socket.close();
            reader.close();
        }
        for (Deque<Call<?, ?>> calls : List.of(inFlight, oneWay, unsent)) {
            while (!calls.isEmpty()) calls.remove().abandon(cause);
        }
    }

    private final class Call<Q extends Message, R extends Message> {
        private final Api<Q, R> api;
        private final Q request;
        private final Consumer<Received<R>> onResponse;
        private final Consumer<IOException> onFailure;
        private Runnable onSent;
        private Timer timer = Timer.NONE;
        private int version;
        private int correlationId;

        Call(Api<Q, R> api, Q request, Consumer<Received<R>> onResponse, Consumer<IOException> onFailure) {
            this.api = api;
            this.request = request;
            this.onResponse = onResponse;
            this.onFailure = onFailure;
        }

        void startAtBestVersion() {
            ApiVersions.VersionRange theirs = offered.get(api.key());
            int best = theirs == null ? -1 : Math.min(theirs.maxVersion(), api.highestVersion());
            if (api.hasVersion(best) && best >= theirs.minVersion()) start(best);
            else abandon(new ProtocolException(address + " does not serve " + api + " requests"));
        }

        void start(int chosenVersion) {
            version = chosenVersion;
            correlationId = nextCorrelationId++;
            outbox.add(api.frameRequest(request, version, correlationId, clientId));
            (onSent == null ? inFlight : oneWay).add(this);
        }

        void finish(WireReader in, Frame frame) {
            R response = api.unframeResponse(in, version);
            inFlight.remove();
            timer.cancel();
            onResponse.accept(new Received<>(response, version, frame));
        }

        void abandon(IOException cause) {
            timer.cancel();
            onFailure.accept(cause);
        }
    }
}
