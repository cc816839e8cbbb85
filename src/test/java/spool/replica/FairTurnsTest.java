package spool.replica;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import spool.net.Caller;
import spool.runtime.Address;
import spool.runtime.Loop;
import spool.simulator.Simulation;

class FairTurnsTest {
    private static final int HUGE = 64 << 20;
    private static final Address BROKER = new Address("broker", 9092);

    private final Simulation simulation = Simulation.withSeed(1);
    private final Loop loop = simulation.machine("broker").boot().startLoop("worker");
    private final List<String> done = new ArrayList<>();
    private long expandedBytes;
    private final FairTurns turns = new FairTurns(loop, () -> expandedBytes);

    @Test
    void connectionThatHasHadItsShareWaitsForOthersAndKeepsItsOrder() {
        loop.execute(() -> {
            append(1, "huge 1", HUGE);
            append(1, "huge 2", HUGE);
            append(1, "plain", 0);
            append(2, "neighbour 1", 1000);
            loop.execute(() -> append(2, "neighbour 2", 0));
            loop.defer(() -> loop.execute(() -> append(1, "late", 0)));
        });

        simulation.runUntil("all have run", () -> done.size() == 6);

        assertThat(done).containsExactly("huge 1", "neighbour 1", "neighbour 2", "huge 2", "plain", "late");
    }

    @Test
    void manyModestBatchesAddUp() {
        loop.execute(() -> {
            for (int i = 0; i < 100; i++) append(1, "modest", 1 << 20);
            append(2, "neighbour", 0);
        });

        simulation.runUntil("all have run", () -> done.size() == 101);

        assertThat(done.indexOf("neighbour")).isEqualTo(4);
    }

    @Test
    void ordinaryBatchesNeverWait() {
        loop.execute(() -> {
            for (int i = 0; i < 50; i++) append(1, "ordinary", 48_000);
            done.add("posted");
        });

        simulation.runUntil("all have run", () -> done.size() == 51);

        assertThat(done).endsWith("posted");
    }

    private void append(int connection, String name, int expandsTo) {
        turns.run(new Caller(connection, "PLAINTEXT", BROKER, new Address("client", connection)), () -> {
            expandedBytes += expandsTo;
            done.add(name);
        });
    }
}
