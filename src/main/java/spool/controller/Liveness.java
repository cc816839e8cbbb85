package spool.controller;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.metadata.BrokerImage;
import spool.metadata.BrokerState;
import spool.metadata.MetadataImage;
import spool.runtime.Reactor;
import spool.runtime.Timer;

/**
 * The active controller's guess at which brokers are alive. One whose port refuses is dead now, and a silent one after
 * its session. Safety never rests on either guess.
 */
final class Liveness {
    /** Silence is counted in ticks, so that a controller that was itself paused does not blame everybody else. */
    private static final int TICK_MS = 250;

    /** This many heartbeats can't all be late ones from a process that has died. */
    private static final int HEARTBEATS_THAT_PROVE_LIFE = 4;

    interface Verdict {
        void onDead(int brokerId, String reason);
    }

    private static final class Pulse {
        private long brokerEpoch;
        private int silentMs;
        private PortProbe probe; // Null for the broker on this node.
        private UUID challenger;
        private int heartbeatsSinceChallenge;
    }

    private final Reactor loop;
    private final BrokerConfig config;
    private final Supplier<MetadataImage> image;
    private final Verdict verdict;
    private final Map<Integer, Pulse> byBroker = new TreeMap<>();
    private Timer timer = Timer.NONE;

    Liveness(Reactor loop, BrokerConfig config, Supplier<MetadataImage> image, Verdict verdict) {
        this.loop = loop;
        this.config = config;
        this.image = image;
        this.verdict = verdict;
    }

    /**
     * @param formerLeaderId its node's silence is the likely reason that this controller is active, so it has less time
     */
    void start(int formerLeaderId) {
        for (BrokerImage broker : image.get().brokers()) {
            if (broker.state() == BrokerState.FENCED) continue;
            Pulse pulse = pulseOf(broker);
            if (pulse.probe == null) continue;
            pulse.probe.believeRefusal(true);
            if (broker.id() == formerLeaderId) {
                pulse.silentMs =
                        config.sessionTimeoutMs() - 2 * config.get(BrokerSettings.BROKER_HEARTBEAT_INTERVAL_MS);
            }
        }
        timer = loop.schedule(TICK_MS, this::tick);
    }

    void stop() {
        timer.cancel();
        List.copyOf(byBroker.keySet()).forEach(this::forget);
    }

    void onHeartbeat(BrokerImage broker) {
        Pulse pulse = pulseOf(broker);
        pulse.silentMs = 0;
        pulse.heartbeatsSinceChallenge++;
        if (pulse.probe != null) pulse.probe.believeRefusal(false);
    }

    /** Whether the broker has kept up its heartbeats since another process first asked for its id. */
    boolean hasOutlived(BrokerImage broker, UUID challenger) {
        Pulse pulse = pulseOf(broker);
        if (!challenger.equals(pulse.challenger)) pulse.heartbeatsSinceChallenge = 0;
        pulse.challenger = challenger;
        return pulse.heartbeatsSinceChallenge >= HEARTBEATS_THAT_PROVE_LIFE;
    }

    private void tick() {
        for (int brokerId : List.copyOf(byBroker.keySet())) {
            Pulse pulse = byBroker.get(brokerId);
            pulse.silentMs += TICK_MS;
            if (pulse.silentMs > config.sessionTimeoutMs()) declareDead(brokerId, pulse, "it has sent no heartbeat");
        }
        timer = loop.schedule(TICK_MS, this::tick);
    }

    private Pulse pulseOf(BrokerImage broker) {
        Pulse known = byBroker.get(broker.id());
        if (known != null && known.brokerEpoch == broker.epoch()) return known;
        forget(broker.id());
        var pulse = new Pulse();
        pulse.brokerEpoch = broker.epoch();
        if (broker.id() != config.nodeId()) {
            pulse.probe = new PortProbe(
                    loop, broker.peerAddress(), () -> declareDead(broker.id(), pulse, "its port refuses connections"));
        }
        byBroker.put(broker.id(), pulse);
        return pulse;
    }

    private void declareDead(int brokerId, Pulse pulse, String reason) {
        forget(brokerId);
        BrokerImage broker = image.get().broker(brokerId);
        boolean isSameLife = broker != null && broker.epoch() == pulse.brokerEpoch;
        if (isSameLife && broker.state() != BrokerState.FENCED) verdict.onDead(brokerId, reason);
    }

    private void forget(int brokerId) {
        Pulse pulse = byBroker.remove(brokerId);
        if (pulse != null && pulse.probe != null) pulse.probe.close();
    }
}
