package spool.api;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import spool.api.Handler.Dispatch;
import spool.net.Connections;
import spool.net.Dispatcher;
import spool.net.Exchange;
import spool.protocol.Api;
import spool.protocol.ApiVersions;
import spool.protocol.ApiVersions.VersionRange;
import spool.protocol.ErrorCode;
import spool.protocol.MalformedMessageException;
import spool.protocol.Message;
import spool.protocol.RequestHeader;
import spool.replica.Worker;

/** Maps API keys to handlers, and takes each request to its handler's thread. */
final class ApiTable implements Dispatcher {
    private static final int FIRST_OWN_KEY = 1000;

    private record Entry<Q extends Message, R extends Message>(
            Api<Q, R> api, Handler<Q, R> handler, Dispatch dispatch) {}

    private final List<Entry<?, ?>> byKey = new ArrayList<>();
    private final List<Worker> workers;
    private final Logger logger;

    ApiTable(List<Worker> workers, Logger logger) {
        this.workers = workers;
        this.logger = logger;
    }

    <Q extends Message, R extends Message> void serve(Api<Q, R> api, Handler<Q, R> handler) {
        while (byKey.size() <= api.key()) byKey.add(null);
        byKey.set(api.key(), new Entry<>(api, handler, handler.dispatch()));
    }

    /** Spool's own requests are offered only to its nodes, since a client may not expect keys that Kafka lacks. */
    List<VersionRange> versionsFor(RequestHeader header) {
        int keyLimit = Connections.NODE.equals(header.clientId()) ? Integer.MAX_VALUE : FIRST_OWN_KEY;
        var ranges = new ArrayList<VersionRange>();
        for (Entry<?, ?> entry : byKey) {
            if (entry != null && entry.api.key() < keyLimit) {
                ranges.add(new VersionRange(entry.api.key(), entry.api.lowestVersion(), entry.api.highestVersion()));
            }
        }
        return ranges;
    }

    @Override
    public boolean isPipelined(int apiKey) {
        Entry<?, ?> entry = find(apiKey);
        return entry != null && entry.dispatch == Dispatch.PIPELINED;
    }

    @Override
    public void dispatch(Exchange exchange) {
        RequestHeader header = exchange.header();
        Entry<?, ?> entry = find(header.apiKey());
        if (entry == null || !entry.api.hasVersion(header.version())) {
            refuse(exchange);
            return;
        }
        Worker worker = workers.get(exchange.caller().number() % workers.size());
        if (entry.dispatch == Dispatch.ON_WORKER) {
            worker.loop().execute(() -> handle(entry, exchange, worker));
        } else {
            handle(entry, exchange, worker);
        }
    }

    private <Q extends Message, R extends Message> void handle(Entry<Q, R> entry, Exchange exchange, Worker worker) {
        try {
            entry.handler.handle(exchange.readRequest(entry.api), new Call<>(entry.api, exchange, worker));
        } catch (MalformedMessageException e) {
            exchange.answerByClosing("its " + entry.api + " request is malformed: " + e.getMessage());
        } catch (RuntimeException e) {
            // Our bug, but one odd request must not stop the node. A broken invariant is an Error, and does.
            logger.log(Level.ERROR, "Failed to handle a " + entry.api + " request", e);
            exchange.answerByClosing("its request could not be handled");
        } finally {
            exchange.frame().release();
        }
    }

    private void refuse(Exchange exchange) {
        RequestHeader header = exchange.header();
        exchange.frame().release();
        if (header.apiKey() == ApiVersions.API.key()) {
            // A newer client can't know better yet. It is told what we have, in the layout that every client can read.
            exchange.answer(
                    ApiVersions.API,
                    0,
                    ApiVersions.Response.DEFAULT
                            .withErrorCode(ErrorCode.UNSUPPORTED_VERSION)
                            .withApiKeys(versionsFor(header)));
        } else {
            exchange.answerByClosing("client '" + header.clientId() + "' sent API key " + header.apiKey()
                    + " at version " + header.version() + ", which is not served");
        }
    }

    private Entry<?, ?> find(int apiKey) {
        return apiKey >= 0 && apiKey < byKey.size() ? byKey.get(apiKey) : null;
    }
}
