package spool.api;

import spool.protocol.Message;

/** Serves one kind of request, and answers it exactly once, now or later. */
interface Handler<Q extends Message, R extends Message> {
    enum Dispatch {
        ON_WORKER,
        /** For a handler that only passes the request on to the thread that should have it. */
        ON_REACTOR,
        /** On the reactor, without waiting for the connection's earlier requests of this sort to be answered. */
        PIPELINED
    }

    /** Batches in the request last until this returns, unless the call's frame is retained. */
    void handle(Q request, Call<R> call);

    default Dispatch dispatch() {
        return Dispatch.ON_WORKER;
    }
}
