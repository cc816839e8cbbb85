package spool.controller;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import spool.config.BrokerConfig;
import spool.metadata.MetadataCache;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord;
import spool.metadata.Replay;
import spool.protocol.AllocateProducerIds;
import spool.protocol.Api;
import spool.protocol.BrokerHeartbeat;
import spool.protocol.CreatePartitions;
import spool.protocol.CreateTopics;
import spool.protocol.DeleteTopics;
import spool.protocol.Message;
import spool.protocol.RegisterBroker;
import spool.protocol.WireReader;
import spool.raft.Quorum;

/**
 * Decides, appends, replays. Every controller node has one, and it acts while its node leads the quorum.
 *
 * <p>It keeps an image of its own that runs ahead of the committed one, so that it need not wait for one decision to be
 * flushed before making the next.
 */
public final class Controller {
    /** Judges a request against the cluster as it is. It changes nothing. */
    interface Rule<Q, R> {
        Decision<R> decide(MetadataImage image, Q request);
    }

    private record Entry<Q extends Message, R extends Message>(Api<Q, R> api, Rule<Q, R> rule) {}

    private final Quorum quorum;
    private final MetadataCache committed;
    private final Map<Integer, Entry<?, ?>> rules = new HashMap<>();
    private MetadataImage image; // Null unless this is the active controller.

    public Controller(Quorum quorum, MetadataCache committed, BrokerConfig config, RandomGenerator random) {
        this.quorum = quorum;
        this.committed = committed;
        var membership = new Membership(new Elections(config));
        add(CreateTopics.API, new TopicCreation(config, random)::decide);
        add(CreatePartitions.API, TopicGrowth::decide);
        add(DeleteTopics.API, new TopicDeletion(config)::decide);
        add(RegisterBroker.API, membership::register);
        add(BrokerHeartbeat.API, membership::heartbeat);
        add(AllocateProducerIds.API, ProducerIds::allocateBlock);
    }

    private <Q extends Message, R extends Message> void add(Api<Q, R> api, Rule<Q, R> rule) {
        rules.put(api.key(), new Entry<>(api, rule));
    }

    /** This node leads the quorum, and has replayed its whole log. */
    public void activate() {
        image = committed.image();
    }

    /** Takes a request's body, and gives its response's once the decision is committed. */
    void handle(int apiKey, byte[] request, Consumer<byte[]> onAnswer) {
        decide(rules.get(apiKey), request, onAnswer);
    }

    private <Q extends Message, R extends Message> void decide(
            Entry<Q, R> entry, byte[] body, Consumer<byte[]> onAnswer) {
        int version = entry.api.highestVersion();
        Decision<R> decision = entry.rule.decide(image, entry.api.readRequest(new WireReader(body), version));
        append(decision.records());
        // Even a refusal waits, since it may rest on earlier decisions that are not committed yet.
        committed.whenAt(
                image.endOffset(), () -> onAnswer.accept(decision.response().toBytes(version)));
    }

    private void append(List<MetadataRecord> records) {
        if (records.isEmpty()) return;
        var replay = new Replay(image);
        records.forEach(replay::apply);
        quorum.append(records);
        image = replay.finish(quorum.endOffset());
    }
}
