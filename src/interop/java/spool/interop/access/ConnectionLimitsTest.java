package spool.interop.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import spool.harness.Await;
import spool.harness.Broker;
import spool.harness.Cluster;
import spool.interop.Brokers;
import spool.interop.RawClient;
import spool.protocol.ApiVersions;

class ConnectionLimitsTest {
    @Test
    void connectionPastALimitIsClosedAndOneThatLeavesMakesRoom() {
        try (var cluster = Cluster.spool()
                .set("max.connections", "4")
                .set("max.connections.per.ip", "2")
                .start()) {
            Broker broker = cluster.broker();
            var admitted = new ArrayList<RawClient>();
            for (String host : List.of("127.0.0.2", "127.0.0.3")) {
                for (int i = 0; i < 2; i++) {
                    Await.until("there is room", Brokers.PATIENCE, () -> tryToEnter(broker, host, admitted));
                }
                assertThat(tryToEnter(broker, host, admitted)).isFalse();
            }
            assertThat(tryToEnter(broker, "127.0.0.4", admitted)).isFalse();
            Await.until(
                    "it is logged",
                    Brokers.PATIENCE,
                    () -> broker.process().output().contains("max.connections.per.ip is 2"));

            admitted.remove(0).close();
            Await.until("there is room again", Brokers.PATIENCE, () -> tryToEnter(broker, "127.0.0.2", admitted));
            admitted.forEach(RawClient::close);
        }
    }

    private static boolean tryToEnter(Broker broker, String host, List<RawClient> admitted) {
        var client = new RawClient(broker, host);
        try {
            client.call(ApiVersions.API, 0, ApiVersions.Request.DEFAULT);
            return admitted.add(client);
        } catch (UncheckedIOException e) {
            client.close();
            return false;
        }
    }
}
