package spool.net;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.net.Rig.contents;
import static spool.net.Rig.fetch;
import static spool.net.Rig.isClosed;
import static spool.net.Rig.produce;
import static spool.net.Rig.replies;
import static spool.net.Rig.replyIds;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.net.Rig.Reply;
import spool.protocol.Payload;
import spool.runtime.DiskFile;
import spool.runtime.Peer;

class ServerConnectionTest {
    private final Rig rig = new Rig(1, 64 << 20);
    private final Peer caller = rig.connect();

    @Test
    void producesStartTogetherAndAreAnsweredInTheOrderAsked() {
        rig.send(caller, produce(1, 10), produce(2, 10), produce(3, 10));
        assertThat(rig.startedIds()).containsExactly(1, 2, 3);

        answer(3);
        answer(2);
        assertThat(replyIds(caller)).isEmpty();

        answer(1);
        assertThat(replyIds(caller)).containsExactly(1, 2, 3);
    }

    @Test
    void anyOtherRequestWaitsForThoseBeforeItAndHoldsBackThoseBehind() {
        rig.send(caller, produce(1, 10), fetch(2), fetch(3), produce(4, 10), produce(5, 10));
        assertThat(rig.startedIds()).containsExactly(1);

        answer(1);
        assertThat(rig.startedIds()).containsExactly(1, 2);
        answer(2);
        assertThat(rig.startedIds()).containsExactly(1, 2, 3);
        answer(3);
        assertThat(rig.startedIds()).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void requestWithNoReplyLeavesNoGap() {
        rig.send(caller, produce(1, 10), produce(2, 10));

        rig.started.get(0).answerWithNothing();
        answer(2);

        assertThat(replyIds(caller)).containsExactly(2);
    }

    @Test
    void closingAnswerComesAfterTheEarlierReplies() {
        rig.send(caller, produce(1, 10), produce(2, 10));
        rig.started.get(1).answerByClosing("it was rude");
        rig.settle();
        assertThat(isClosed(caller)).isFalse();

        Rig.answer(rig.started.get(0), new Payload.InMemory(contents(1, 1_000_000)));
        rig.settle();

        assertThat(replyIds(caller)).containsExactly(1);
        assertThat(isClosed(caller)).isTrue();
        assertThat(rig.warnings()).singleElement().asString().endsWith("it was rude");
    }

    @Test
    void framesMayBeSplitAtAnyByte() {
        rig.answerAtOnce(Rig::echo);
        byte[] both = Rig.join(produce(1, 1000), produce(2, 20));

        for (int split = 1; split < both.length; split++) {
            rig.send(caller, Arrays.copyOf(both, split));
            rig.send(caller, Arrays.copyOfRange(both, split, both.length));
        }

        assertThat(replies(caller.received()))
                .hasSize(2 * (both.length - 1))
                .containsOnly(new Reply(1, contents(1, 1000)), new Reply(2, contents(2, 20)));
        assertThat(rig.pool.lentBytes()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, Integer.MIN_VALUE, Rig.MAX_FRAME_BYTES + 1, 0, 3})
    void badFrameClosesItsConnectionAloneAndGivesBackItsBuffers(int announcedBytes) {
        Peer bystander = rig.connect();
        rig.answerAtOnce(Rig::answer);

        rig.send(
                caller,
                produce(1, 5000),
                ByteBuffer.allocate(8).putInt(announcedBytes).array());
        rig.send(bystander, fetch(2));

        assertThat(isClosed(caller)).isTrue();
        assertThat(replyIds(bystander)).containsExactly(2);
        assertThat(rig.warnings()).hasSize(1);
        assertThat(rig.pool.lentBytes()).isZero();
    }

    @Test
    void callerThatNeverReadsIsServedOnlyUntilItsRepliesPileUp() {
        var large = new Payload.InMemory(contents(0, 20_000));
        rig.answerAtOnce(exchange -> Rig.answer(exchange, large));
        rig.act(() -> caller.socket().wantReads(false));

        rig.send(caller, IntStream.range(0, 100_000).mapToObj(Rig::fetch).toArray(byte[][]::new));

        int servedWhileDeaf = rig.started.size();
        assertThat(servedWhileDeaf).isBetween(1, 30);
        assertThat(caller.unsentBytes()).isGreaterThan(2_000_000);
        assertThat(rig.pool.lentBytes()).isLessThan(2 << 20);

        rig.answerAtOnce(exchange -> {});
        rig.act(() -> caller.socket().wantReads(true));
        assertThat(replyIds(caller)).hasSize(servedWhileDeaf).isSorted();
        assertThat(rig.started).hasSize(servedWhileDeaf + 1);
    }

    @Test
    void callerThatNeverReadsIsDroppedAsIdleInTheEnd() {
        rig.answerAtOnce(Rig::echo);
        rig.act(() -> caller.socket().wantReads(false));
        rig.send(caller, produce(1, 1_000_000), produce(2, 1_000_000));
        assertThat(rig.pool.lentBytes()).isPositive();

        rig.simulation.runFor(Rig.MAX_IDLE_MS);

        assertThat(rig.pool.lentBytes()).isZero();
    }

    @Test
    void floodOfProducesHasABoundedNumberInProgress() {
        rig.send(caller, IntStream.range(0, 3000).mapToObj(id -> produce(id, 1)).toArray(byte[][]::new));

        assertThat(rig.started).hasSize(1024);
    }

    @Test
    void parkedRequestHearsThatItsCallerLeftAndWhatWasSentBehindItIsStillServed() {
        var told = new AtomicInteger();
        rig.send(caller, fetch(1), produce(2, 10));
        rig.started.get(0).whenCallerLeaves(told::incrementAndGet);

        rig.act(() -> caller.socket().close());
        assertThat(told).hasValue(1);

        rig.started.get(0).answerWithNothing();
        rig.settle();
        assertThat(rig.startedIds()).containsExactly(1, 2);
        rig.started.get(1).whenCallerLeaves(told::incrementAndGet);
        assertThat(told).hasValue(2);
        assertThat(rig.warnings()).isEmpty();
    }

    @Test
    void idleConnectionIsClosedButNotOneWhoseRequestIsParked() {
        Peer idler = rig.connect();
        rig.send(caller, fetch(1));

        rig.simulation.runFor(Rig.MAX_IDLE_MS);

        assertThat(isClosed(idler)).isTrue();
        assertThat(isClosed(caller)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1_000_000})
    void rangesOfAFileArriveWholeAndOneThatWasCutOffClosesTheConnection(int sizeBytes) {
        DiskFile file = rig.server.disk().create(Path.of("/segment"));
        file.write(0, contents(7, sizeBytes + 5));
        rig.answerAtOnce(exchange -> Rig.answer(exchange, new Payload.InFile(file, 5, sizeBytes)));

        rig.send(caller, fetch(1), fetch(2));
        assertThat(replies(caller.received()))
                .map(Reply::bytes)
                .hasSize(2)
                .containsOnly(contents(7, sizeBytes + 5).position(5));

        file.truncate(sizeBytes / 2);
        rig.send(caller, fetch(3));
        assertThat(isClosed(caller)).isTrue();
    }

    private void answer(int correlationId) {
        Rig.answer(rig.started.get(rig.startedIds().indexOf(correlationId)));
        rig.settle();
    }
}
