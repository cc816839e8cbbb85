package spool.controller;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import spool.metadata.MetadataCache;
import spool.net.ClientConnection;
import spool.net.Connections;
import spool.protocol.Api;
import spool.protocol.ErrorCode;
import spool.protocol.Forward;
import spool.protocol.Message;
import spool.protocol.WireReader;
import spool.raft.Quorum;
import spool.runtime.Address;
import spool.runtime.Loop;
import spool.runtime.Timer;

/** How a broker asks the active controller for a decision, whichever node that is, and however often it changes. */
public final class ControllerClient {
    private static final int RETRY_MS = 50;

    /** A controller that falls silent is replaced long before this, and that ends the call. */
    private static final int CONNECTION_TIMEOUT_MS = 30_000;

    private final Loop loop;
    private final Quorum quorum;
    private final Controller local;
    private final MetadataCache metadata;
    private final Connections connections;
    private final Set<Call> awaitingLeader = new LinkedHashSet<>();
    private ClientConnection connection;

    public ControllerClient(
            Loop loop, Quorum quorum, Controller local, MetadataCache metadata, Connections connections) {
        this.loop = loop;
        this.quorum = quorum;
        this.local = local;
        this.metadata = metadata;
        this.connections = connections;
    }

    /**
     * Any thread may call this. One of the callbacks runs on the quorum's reactor: {@code onAnswer} once this node's
     * own image shows what was decided. The controller may get the request more than once.
     */
    public <Q extends Message, R extends Message> void send(
            Api<Q, R> api, Q request, long timeoutMs, Consumer<R> onAnswer, Runnable onTimeout) {
        int version = api.highestVersion();
        byte[] body = request.toBytes(version);
        loop.execute(() -> new Call(
                        new Forward.Request(quorum.clusterId(), api.key(), version, body),
                        answer -> onAnswer.accept(api.readResponse(new WireReader(answer), version)))
                .start(timeoutMs, onTimeout));
    }

    public void onLeaderChange() {
        if (quorum.leader() == null) return;
        if (connection != null && !connection.address().equals(leaderAddress())) connection.close();
        List<Call> calls = List.copyOf(awaitingLeader);
        awaitingLeader.clear();
        calls.forEach(Call::attempt);
    }

    private Address leaderAddress() {
        return new Address(quorum.leader().host(), quorum.leader().port());
    }

    private final class Call {
        private final Forward.Request request;
        private final Consumer<byte[]> onAnswer;
        private Timer deadline;
        private boolean isOver;

        Call(Forward.Request request, Consumer<byte[]> onAnswer) {
            this.request = request;
            this.onAnswer = onAnswer;
        }

        void start(long timeoutMs, Runnable onTimeout) {
            deadline = loop.schedule(timeoutMs, () -> finish(onTimeout));
            attempt();
        }

        void attempt() {
            if (isOver) return;
            if (quorum.leader() == null) {
                awaitingLeader.add(this);
            } else if (quorum.isLeading()) {
                local.handle(request, this::onResponse);
            } else {
                if (connection == null || connection.isClosed()) connection = connections.open(leaderAddress());
                connection.send(
                        Forward.API,
                        request,
                        CONNECTION_TIMEOUT_MS,
                        received -> onResponse(received.response()),
                        failure -> retry());
            }
        }

        private void onResponse(Forward.Response response) {
            if (response.errorCode() != ErrorCode.NONE) {
                retry();
            } else {
                metadata.whenAt(response.metadataOffset(), () -> finish(() -> onAnswer.accept(response.body())));
            }
        }

        private void retry() {
            loop.schedule(RETRY_MS, this::attempt);
        }

        private void finish(Runnable callback) {
            if (isOver) return;
            isOver = true;
            deadline.cancel();
            awaitingLeader.remove(this);
            callback.run();
        }
    }
}
