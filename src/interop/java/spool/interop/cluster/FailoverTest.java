package spool.interop.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import spool.harness.Broker;
import spool.harness.Cluster;

/**
 * Three nodes under load. Whatever is done to them, the producer sees no error, and each record is there once, in
 * order.
 */
class FailoverTest {
    private final Cluster cluster = Quorums.cluster()
            .nodes(3)
            .set("leader.imbalance.check.interval.seconds", "1")
            .start();

    @AfterEach
    void stop() {
        cluster.close();
    }

    @Test
    void eachNodeIsKilledInTurnStartingWithTheController() throws Exception {
        try (var load = new Load(cluster)) {
            int first = Quorums.activeController(cluster).id();
            int firstEpoch = Quorums.describe(cluster.broker()).leaderEpoch();
            for (int turn = 0; turn < 3; turn++) {
                Broker victim = cluster.broker(1 + (first - 1 + turn) % 3);
                victim.kill();
                load.awaitProgress();
                victim.start();
                load.awaitFullIsrs(victim);
            }
            load.finish();
            assertThat(Quorums.describe(cluster.broker()).leaderEpoch()).isGreaterThan(firstEpoch);
        }
    }

    @Test
    void frozenControllerIsLeftBehindAndCatchesUpWhenItThaws() throws Exception {
        // A client learns nothing from a silent broker, so it moves on only when its request times out.
        try (var load = new Load(cluster, "request.timeout.ms=1500")) {
            Broker frozen = Quorums.activeController(cluster);
            Broker other = cluster.broker(1 + frozen.id() % 3);
            frozen.freeze();
            load.awaitProgress();
            assertThat(Quorums.describe(other).leaderId()).isNotEqualTo(frozen.id());

            frozen.thaw();
            load.awaitFullIsrs(other);
            load.finish();
        }
    }

    @Test
    void rollingRestartGoesUnnoticed() throws Exception {
        try (var load = new Load(cluster)) {
            for (Broker broker : cluster.brokers()) {
                assertThat(broker.stop().orThrow().stderr()).isEmpty();
                load.awaitProgress();
                broker.start();
                load.awaitFullIsrs(broker);
            }
            load.finish();
        }
    }

    @Test
    void wipedNodeGetsItsRecordsAndItsVoteBack() throws Exception {
        try (var load = new Load(cluster)) {
            Broker wiped = Quorums.activeController(cluster);
            Broker other = cluster.broker(1 + wiped.id() % 3);
            wiped.kill();
            cluster.wipe(wiped);
            wiped.start();
            load.awaitFullIsrs(wiped);
            Quorums.awaitCaughtUp(other, wiped, true);

            other.kill(); // Now there is no majority, and no commit, without the node that was wiped.
            load.awaitProgress();
            other.start();
            load.awaitFullIsrs(other);
            load.finish();
        }
    }
}
