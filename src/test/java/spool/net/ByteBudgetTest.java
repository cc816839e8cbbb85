package spool.net;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.net.Rig.contents;
import static spool.net.Rig.fetch;
import static spool.net.Rig.isClosed;
import static spool.net.Rig.produce;
import static spool.net.Rig.replies;
import static spool.net.Rig.replyIds;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.net.Rig.Reply;
import spool.runtime.Peer;

class ByteBudgetTest {
    private static final int BUDGET_BYTES = 256 * 1024;
    private static final int DEADLINE_MS = 15_000;

    private final Rig rig = new Rig(1, BUDGET_BYTES);

    @Test
    void announcedSizeTakesNoMemory() {
        for (int i = 0; i < 10; i++) {
            rig.send(rig.connect(), ByteBuffer.allocate(2000).putInt(90_000_000).array());
        }

        assertThat(rig.pool.lentBytes()).isBetween(10 * 2000L, 10 * 8192L);
    }

    @Test
    void readingStopsAtTheLimitButForSmallRequestsAndResumesOnRelease() {
        Peer hoarder = rig.connect();
        Peer producer = rig.connect();
        Peer heart = rig.connect();
        rig.send(hoarder, produce(1, 2 * BUDGET_BYTES));

        rig.send(producer, produce(2, 50_000));
        rig.send(heart, fetch(3));
        rig.simulation.runFor(4 * DEADLINE_MS);
        assertThat(rig.startedIds()).containsExactly(1, 3);
        assertThat(isClosed(producer)).as("the wait was not its fault").isFalse();

        Rig.answer(rig.started.get(0));
        rig.settle();
        assertThat(rig.startedIds()).containsExactly(1, 3, 2);
    }

    @Test
    void smallRequestsThatFollowOneAnotherPassAFullBudgetToo() {
        Peer heart = rig.connect();
        rig.send(rig.connect(), produce(1, 2 * BUDGET_BYTES));
        rig.send(heart, fetch(2));
        rig.send(heart, fetch(3));

        Rig.answer(rig.started.get(1));
        rig.settle();

        assertThat(rig.startedIds()).containsExactly(1, 2, 3);
    }

    @Test
    void frameThatStallsIsClosedAndItsMemoryFreed() {
        Peer caller = rig.connect();
        rig.send(caller, Arrays.copyOf(produce(1, 50_000), 40_000));
        rig.simulation.runFor(DEADLINE_MS - 2000);
        assertThat(isClosed(caller)).isFalse();

        rig.simulation.runFor(DEADLINE_MS + 2000);

        assertThat(isClosed(caller)).isTrue();
        assertThat(rig.warnings()).singleElement().asString().contains("was not finished");
        assertThat(rig.pool.lentBytes()).isZero();
    }

    @Test
    void frameMayTrickleInForAsLongAsItLikesWithinTheBudget() {
        Peer caller = rig.connect();
        rig.answerAtOnce(Rig::echo);

        for (byte next : produce(1, 100)) rig.send(caller, new byte[] {next});

        assertThat(replyIds(caller)).containsExactly(1);
    }

    @Test
    void overdraftThatTricklesIsEndedSoThatOthersGoOn() {
        Peer hog = rig.connect();
        Peer patient = rig.connect();
        rig.answerAtOnce(Rig::echo);
        rig.send(hog, Arrays.copyOf(produce(1, 4 * BUDGET_BYTES), 2 * BUDGET_BYTES));
        rig.send(patient, produce(2, 50_000));
        assertThat(rig.started).isEmpty();

        for (int second = 0; second < 2 * DEADLINE_MS / 1000 && !isClosed(hog); second++) rig.send(hog, new byte[1]);

        assertThat(isClosed(hog)).isTrue();
        assertThat(replyIds(patient)).containsExactly(2);
    }

    @Test
    void overdraftThatWaitsBehindAParkedRequestIsEndedSoThatOthersGoOn() {
        Peer hog = rig.connect();
        rig.send(hog, fetch(1), produce(2, 2 * BUDGET_BYTES));
        rig.send(rig.connect(), produce(3, 50_000));
        assertThat(rig.startedIds()).containsExactly(1);

        rig.simulation.runFor(DEADLINE_MS);

        assertThat(isClosed(hog)).isTrue();
        assertThat(rig.startedIds()).containsExactly(1, 3);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void manyCallersWithFramesOfAllSizesAllFinishUnspoiledWithOneOverdraftAtATime(long seed) {
        var crowded = new Rig(seed, BUDGET_BYTES);
        RandomGenerator random = crowded.simulation.random();
        int largestBytes = 1 << 20;
        // A growing frame holds its old buffer while it takes one of twice the size.
        crowded.simulation.invariant(
                "one frame at most overdraws", () -> crowded.pool.lentBytes() <= BUDGET_BYTES + 2L * largestBytes);
        crowded.answerAtOnce(exchange -> crowded.simulation.after(random.nextInt(20), () -> Rig.echo(exchange)));
        var expected = new LinkedHashMap<Peer, List<Reply>>();
        for (int i = 0; i < 8; i++) {
            expected.put(
                    crowded.connect(),
                    IntStream.range(100 * i, 100 * i + 30)
                            .mapToObj(id ->
                                    new Reply(id, contents(id, random.nextInt(largestBytes >> random.nextInt(16)))))
                            .toList());
        }

        crowded.act(() -> expected.forEach((caller, echoes) -> caller.send(Rig.join(echoes.stream()
                .map(echo -> produce(echo.correlationId(), echo.bytes().remaining()))
                .toArray(byte[][]::new)))));
        crowded.simulation.runFor(10_000);

        expected.forEach(
                (caller, echoes) -> assertThat(replies(caller.received())).isEqualTo(echoes));
        assertThat(crowded.pool.lentBytes()).isZero();
    }
}
