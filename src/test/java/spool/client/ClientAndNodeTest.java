package spool.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import spool.config.BrokerConfig;
import spool.config.ConfigResource;
import spool.protocol.DescribeCluster;
import spool.server.Node;
import spool.simulator.Machine;
import spool.simulator.Simulation;

/** The client against the broker that ships. */
class ClientAndNodeTest {
    @Test
    void recordsAreWrittenOnceAndInOrderThroughResetsKillsAndPowerCuts() {
        for (int seed = 0; seed < 30; seed++) {
            var simulation = Simulation.withSeed(seed);
            Machine broker = start(simulation.machine("broker-1"));
            var application =
                    new Application(simulation, Map.of("buffer.memory", "2000", "request.timeout.ms", "2000"));
            application.startReading();
            application.send(1000);
            for (int step = 100; step < 1000; step += 100) {
                application.awaitOutcomes(step);
                simulation.runFor(simulation.random().nextInt(2));
                switch (simulation.random().nextInt(3)) {
                    case 0 -> simulation.network().reset(application.machine, broker);
                    case 1 -> broker.kill();
                    default -> broker.powerCut();
                }
                if (!broker.isRunning()) start(broker);
            }
            application.assertExactlyOnce(1000);
        }
    }

    @Test
    void adminFindsOffsetsSettingsAndBrokers() {
        var simulation = Simulation.withSeed(1);
        start(simulation.machine("broker-1"));
        var application = new Application(simulation, Map.of());
        Admin admin = application.admin;
        application.call(() -> admin.createTopic("numbers", 2, 1, Map.of()));
        application.send(25);
        application.awaitOutcomes(25);

        assertThat(application
                        .call(() -> admin.listOffset(Application.PARTITION, OffsetReset.LATEST.timestamp()))
                        .offset())
                .isEqualTo(25);
        DescribeCluster.Broker broker =
                application.call(admin::describeCluster).brokers().get(0);
        assertThat(broker.host()).isEqualTo("broker-1");
        assertThat(application.call(() -> admin.configs().describe(ConfigResource.broker(broker.brokerId()))))
                .anyMatch(setting -> setting.name().equals("log.dirs") && "/data".equals(setting.value()));
        assertThatThrownBy(() -> application.call(() -> admin.deleteTopic("absent")))
                .hasMessageContaining("Can't delete topic absent");
    }

    private static Machine start(Machine machine) {
        var config =
                new BrokerConfig(Map.of("listeners", "PLAINTEXT://" + machine.name() + ":9092", "log.dirs", "/data"));
        Node.start(machine.boot(), config, () -> {});
        return machine;
    }
}
