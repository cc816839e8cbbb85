package spool.controller;

import java.util.ArrayList;
import spool.metadata.BrokerImage;
import spool.metadata.BrokerState;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord;
import spool.metadata.MetadataRecord.BrokerRegistered;
import spool.metadata.MetadataRecord.BrokerStateChanged;
import spool.metadata.MetadataRecord.Endpoint;
import spool.protocol.BrokerHeartbeat;
import spool.protocol.ErrorCode;
import spool.protocol.RegisterBroker;

/** The rules for brokers that start, run and stop. */
final class Membership {
    private final Elections elections;

    Membership(Elections elections) {
        this.elections = elections;
    }

    /** A broker starts fenced, so it leads again only under a new leader epoch. */
    Decision<RegisterBroker.Response> register(MetadataImage image, RegisterBroker.Request request) {
        var endpoints = new ArrayList<Endpoint>();
        for (RegisterBroker.Endpoint given : request.endpoints()) {
            endpoints.add(new Endpoint(given.listenerName(), given.host(), given.port()));
        }
        long epoch = image.endOffset();
        var records = new ArrayList<MetadataRecord>();
        records.add(new BrokerRegistered(
                request.brokerId(), epoch, request.incarnationId(), request.directoryId(), endpoints, request.rack()));
        records.addAll(elections.afterChangeOf(image, request.brokerId(), false));
        return new Decision<>(records, RegisterBroker.Response.DEFAULT.withBrokerEpoch(epoch));
    }

    Decision<BrokerHeartbeat.Response> heartbeat(MetadataImage image, BrokerHeartbeat.Request request) {
        BrokerImage broker = image.broker(request.brokerId());
        if (broker == null || broker.epoch() != request.brokerEpoch()) {
            return Decision.changeNothing(new BrokerHeartbeat.Response(ErrorCode.STALE_BROKER_EPOCH));
        }
        BrokerState wanted = BrokerState.withId(request.wantedState());
        var records = new ArrayList<MetadataRecord>();
        if (wanted != broker.state()) {
            records.add(new BrokerStateChanged(broker.id(), wanted.ordinal()));
            records.addAll(elections.afterChangeOf(image, broker.id(), wanted == BrokerState.ACTIVE));
        }
        return new Decision<>(records, BrokerHeartbeat.Response.DEFAULT);
    }
}
