package spool.api;

import spool.net.Caller;
import spool.net.Exchange;
import spool.protocol.Api;
import spool.protocol.Message;
import spool.replica.Worker;

/**
 * A request in progress, as its handler sees it. Any thread may answer it.
 *
 * @param worker the connection's
 */
record Call<R extends Message>(Api<?, R> api, Exchange exchange, Worker worker) {
    int version() {
        return exchange.header().version();
    }

    Caller caller() {
        return exchange.caller();
    }

    void reply(R response) {
        exchange.answer(api, version(), response);
    }
}
