package spool.client;

import java.io.IOException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import spool.net.AuthenticationException;
import spool.net.BufferPool;
import spool.net.ClientConnection;
import spool.net.Security;
import spool.protocol.Api;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.Message;
import spool.runtime.Address;
import spool.runtime.Reactor;

/**
 * One connection to each address, opened when it is first needed and again after it fails. Requests that a broker may
 * hold for long get an instance of their own, so that nothing urgent queues behind them.
 */
final class NetworkClient {
    private final Reactor reactor;
    private final ClientConfig config;
    private final Security security;
    private final BufferPool pool = new BufferPool(Integer.MAX_VALUE); // What we ask for bounds what we read.
    private final Map<Address, ClientConnection> connections = new LinkedHashMap<>();
    private boolean isClosed;

    NetworkClient(Reactor reactor, ClientConfig config) {
        this.reactor = reactor;
        this.config = config;
        this.security = config.security(reactor.world());
    }

    /** Calls one of the two later, unless this is closed first. Batches in a response last until its callback ends. */
    <Q extends Message, R extends Message> void send(
            Node node, Api<Q, R> api, Q request, long timeoutMs, Consumer<R> onResponse, Consumer<ApiError> onFailure) {
        if (isClosed) return;
        connectionTo(node)
                .send(api, request, timeoutMs, got -> onResponse.accept(got.response()), explain(node, onFailure));
    }

    /** For a request that gets no response. */
    <Q extends Message> void sendOneWay(
            Node node, Api<Q, ?> api, Q request, Runnable onSent, Consumer<ApiError> onFailure) {
        if (isClosed) return;
        connectionTo(node).sendOneWay(api, request, config.requestTimeoutMs, onSent, explain(node, onFailure));
    }

    void close() {
        isClosed = true;
        connections.values().forEach(ClientConnection::close);
    }

    private ClientConnection connectionTo(Node node) {
        ClientConnection connection = connections.get(node.address());
        if (connection == null || connection.isClosed()) {
            connection = new ClientConnection(reactor, node.address(), config.clientId, pool, security);
            connections.put(node.address(), connection);
        }
        return connection;
    }

    private Consumer<IOException> explain(Node node, Consumer<ApiError> onFailure) {
        return cause -> {
            if (isClosed) return;
            var code = cause instanceof ProtocolException ? ErrorCode.UNSUPPORTED_VERSION : ErrorCode.NETWORK_EXCEPTION;
            if (cause instanceof AuthenticationException) code = ErrorCode.SASL_AUTHENTICATION_FAILED;
            String reason = cause instanceof UnknownHostException ? "no such host" : cause.getMessage();
            onFailure.accept(new ApiError(code, "can't talk to " + node + ": " + reason));
        };
    }
}
