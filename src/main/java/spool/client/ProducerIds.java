package spool.client;

import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.InitProducerId;
import spool.protocol.TopicPartition;
import spool.runtime.Reactor;

/** The id and epoch under which an idempotent producer numbers its batches. */
final class ProducerIds implements Identities {

    private final Reactor reactor;
    private final ClientConfig config;
    private final NetworkClient network;
    private final MetadataCache metadata;
    private final Alarm sender;
    private final Backoff backoff;
    private Identity current;
    private ApiError lastError = ApiError.NONE;
    private boolean isAsking;

    ProducerIds(Reactor reactor, ClientConfig config, NetworkClient network, MetadataCache metadata, Alarm sender) {
        this.reactor = reactor;
        this.config = config;
        this.network = network;
        this.metadata = metadata;
        this.sender = sender;
        this.backoff = new Backoff(config);
    }

    /** Null until a broker has given us an id. */
    @Override
    public Identity currentFor(TopicPartition partition) {
        if (current != null || isAsking) return current;
        if (backoff.remainingMs(reactor.nowMs()) > 0) {
            sender.at(backoff.untilMs());
        } else {
            ask();
        }
        return null;
    }

    /** A broker allows counting from zero only under a new epoch or id (KIP-360). */
    @Override
    public boolean retire(Identity used) {
        if (current == used && used != null) {
            current = used.epoch() < Short.MAX_VALUE - 1 ? new Identity(used.id(), used.epoch() + 1) : null;
        }
        return true;
    }

    @Override
    public ApiError lastError() {
        return lastError;
    }

    private void ask() {
        isAsking = true;
        var request =
                InitProducerId.Request.DEFAULT.withTransactionalId(null).withTransactionTimeoutMs(Integer.MAX_VALUE);
        network.send(
                metadata.anyNode(),
                InitProducerId.API,
                request,
                config.requestTimeoutMs,
                this::onResponse,
                this::finish);
    }

    private void onResponse(InitProducerId.Response response) {
        if (response.errorCode() == ErrorCode.NONE) {
            current = new Identity(response.producerId(), response.producerEpoch());
        }
        finish(ApiError.of(response.errorCode()));
    }

    private void finish(ApiError outcome) {
        isAsking = false;
        lastError = outcome;
        if (outcome.isError()) {
            backoff.fail(reactor.nowMs());
            metadata.tryAnotherNode();
        }
        sender.now();
    }
}
