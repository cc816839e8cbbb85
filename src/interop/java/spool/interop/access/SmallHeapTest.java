package spool.interop.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import spool.harness.Cluster;
import spool.harness.Product;
import spool.interop.Batches;
import spool.interop.RawClient;
import spool.interop.Topic;
import spool.protocol.DescribeProducers;
import spool.protocol.Fetch;
import spool.protocol.Metadata;

/** A broker with 256 MB and a crowd of bad neighbours. {@code make small-heap} runs it with 10,000 idle connections. */
class SmallHeapTest {
    private static final int IDLE = Integer.getInteger("spool.connections", 1000);
    private static final int STALLED = IDLE / 10;
    private static final int DEAF = IDLE / 20;
    private static final int ROUNDS = IDLE / 10;
    private static final Duration PROMPT = Duration.ofSeconds(3);

    @Test
    @Timeout(300)
    void goodClientIsServedPromptlyAmongIdleStalledAndDeafOnes() {
        var crowd = new ArrayList<RawClient>();
        try (var cluster = Cluster.of(Product.spool("-Xmx256m")).start()) {
            Topic backlog = Topic.create(cluster.broker(), "backlog", 1);
            for (int i = 0; i < 100; i++) backlog.append(0, Batches.of("x".repeat(10_000)));
            Topic live = Topic.create(cluster.broker(), "live", 1);
            IntStream.range(0, IDLE + STALLED + DEAF).forEach(i -> crowd.add(new RawClient(cluster.broker())));

            // Together they announce far more than the heap.
            byte[] halfFrame = ByteBuffer.allocate(20_000).putInt(100_000_000).array();
            crowd.subList(0, STALLED).forEach(client -> client.write(halfFrame));
            // Small ranges are copied into memory, and large ones are sent from the file.
            for (int i = 0; i < DEAF; i++) {
                var fetch =
                        backlog.fetchRequest(Topic.from(0, 0).withPartitionMaxBytes(i % 2 == 0 ? 31_000 : 1_000_000));
                for (int sent = 0; sent < 200; sent++) crowd.get(STALLED + i).send(Fetch.API, 12, fetch);
            }

            try (var greedy = new RawClient(cluster.broker())) {
                var query = new DescribeProducers.TopicQuery(
                        "live", IntStream.range(0, 3_000_000).boxed().toList());
                greedy.send(DescribeProducers.API, 0, new DescribeProducers.Request(List.of(query)));
                assertThat(greedy.isClosedByBroker()).isTrue();
            }

            long slowestNanos = 0;
            for (int round = 0; round < ROUNDS; round++) {
                long startNanos = System.nanoTime();
                String value = round + "y".repeat(100_000);
                long offset = live.append(0, Batches.of(value));
                assertThat(Batches.values(live.fetch(Topic.from(0, offset)))).containsExactly(value);
                slowestNanos = Math.max(slowestNanos, System.nanoTime() - startNanos);
            }
            System.out.println("Slowest of " + ROUNDS + " writes and reads: " + slowestNanos / 1_000_000 + " ms");
            assertThat(Duration.ofNanos(slowestNanos)).isLessThan(PROMPT);
            assertThat(crowd.get(crowd.size() - 1)
                            .call(Metadata.API, live.metadataRequest())
                            .topics())
                    .hasSize(1);
            assertThat(cluster.broker().process().output()).doesNotContain("OutOfMemory");
        } finally {
            crowd.forEach(RawClient::close);
        }
    }
}
