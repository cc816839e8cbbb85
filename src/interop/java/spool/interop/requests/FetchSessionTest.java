package spool.interop.requests;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.interop.Topic.from;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import spool.interop.Batches;
import spool.interop.Topic;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch;

/** Sessions (KIP-227), in which a request and its reply name only the partitions that have news. */
class FetchSessionTest extends SharedConnection {
    private final Topic topic = Topic.create(3);
    private int version = Fetch.API.highestVersion();
    private int sessionId;
    private int epoch;

    @ParameterizedTest
    @ValueSource(ints = {7, 12, 13, 18})
    void firstReplyListsEveryPartitionAndLaterOnesOnlyThoseWithNews(int chosenVersion) {
        version = chosenVersion;
        assertThat(open()).containsExactly("0 [] up to 0", "1 [] up to 0", "2 [] up to 0");
        assertThat(next(Fetch.Request.DEFAULT)).isEmpty();

        topic.append(1, Batches.of("a"));

        assertThat(next(Fetch.Request.DEFAULT)).containsExactly("1 [a] up to 1");
        assertThat(next(Fetch.Request.DEFAULT)).as("until the client moves on").containsExactly("1 [a] up to 1");
        assertThat(next(topic.fetchRequest(from(1, 1)))).isEmpty();
    }

    @Test
    void emptyRequestWaitsOnTheSessionsPartitions() {
        open();
        Fetch.Request waiting = Fetch.Request.DEFAULT.withMinBytes(1);
        long startNanos = System.nanoTime();
        assertThat(next(waiting.withMaxWaitMs(300))).isEmpty();
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isGreaterThan(Duration.ofMillis(250));

        var reply = send(waiting.withMaxWaitMs(300_000));
        topic.append(2, Batches.of("a"));

        assertThat(describe(reply.get())).containsExactly("2 [a] up to 1");
    }

    @Test
    void partitionsTakeTurnsUnderATightLimitAndAHighWatermarkAloneIsNews() {
        open();
        for (int partition = 0; partition < 3; partition++) topic.append(partition, Batches.of("a"));
        Fetch.Request tight = Fetch.Request.DEFAULT.withMaxBytes(1);

        assertThat(next(tight)).containsExactly("0 [a] up to 1", "1 [] up to 1", "2 [] up to 1");
        assertThat(next(tight)).containsExactly("1 [a] up to 1");
        assertThat(next(tight)).containsExactly("2 [a] up to 1");
        assertThat(next(tight)).containsExactly("0 [a] up to 1");
    }

    @Test
    void forgottenPartitionIsSilentUntilItIsAddedAgain() {
        open();
        topic.append(0, Batches.of("a"));
        var forgotten = new Fetch.ForgottenTopic(topic.name(), topic.id(), List.of(0));

        assertThat(next(Fetch.Request.DEFAULT.withForgottenTopicsData(List.of(forgotten))))
                .isEmpty();
        assertThat(next(topic.fetchRequest(from(0, 1)))).containsExactly("0 [] up to 1");
    }

    @Test
    void divergingEpochAloneIsNewsAndEndsTheWait() {
        topic.append(0, Batches.of("a"));
        open();
        int leaderEpoch = topic.leaderEpoch();
        Fetch.Request ahead = topic.fetchRequest(from(0, 5).withLastFetchedEpoch(leaderEpoch));

        Fetch.PartitionResult result =
                Topic.only(send(ahead.withMaxWaitMs(300_000)).get());

        assertThat(result.errorCode()).isEqualTo(ErrorCode.NONE);
        assertThat(result.divergingEpoch()).isEqualTo(new Fetch.DivergingEpoch(leaderEpoch, 1));
        assertThat(next(topic.fetchRequest(from(0, 1).withLastFetchedEpoch(leaderEpoch + 1))))
                .containsExactly("0 OFFSET_OUT_OF_RANGE");
    }

    @Test
    void errorIsNewsEveryTime() {
        open();

        assertThat(next(topic.fetchRequest(from(1, 9)))).containsExactly("1 OFFSET_OUT_OF_RANGE");
        assertThat(next(Fetch.Request.DEFAULT)).containsExactly("1 OFFSET_OUT_OF_RANGE");
    }

    @Test
    void sessionDoesNotReadATopicThatTookItsTopicsName() {
        open();

        topic.delete();
        Topic.create(topic.broker(), topic.name(), 3).append(0, Batches.of("another's"));

        assertThat(next(Fetch.Request.DEFAULT)).hasSize(3).allMatch(line -> line.endsWith("_TOPIC_ID"));
    }

    @Test
    void wrongEpochUnknownSessionAndClosedSessionAreRefused() {
        open();
        Fetch.Request request = Fetch.Request.DEFAULT.withSessionId(sessionId).withSessionEpoch(1);

        assertThat(errorOf(request.withSessionEpoch(5))).isEqualTo(ErrorCode.INVALID_FETCH_SESSION_EPOCH);
        assertThat(errorOf(request.withSessionId(sessionId ^ 0x5555))).isEqualTo(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
        assertThat(client.call(Fetch.API, 12, request).errorCode()).isEqualTo(ErrorCode.FETCH_SESSION_TOPIC_ID_ERROR);
        assertThat(client.call(Fetch.API, request.withSessionEpoch(-1)).sessionId())
                .isZero();
        assertThat(errorOf(request)).isEqualTo(ErrorCode.FETCH_SESSION_ID_NOT_FOUND);
    }

    private ErrorCode errorOf(Fetch.Request request) {
        return client.call(Fetch.API, request).errorCode();
    }

    private List<String> open() {
        Fetch.Response response =
                send(topic.fetchRequest(from(0, 0), from(1, 0), from(2, 0))).get();
        sessionId = response.sessionId();
        assertThat(sessionId).isNotZero();
        return describe(response);
    }

    private List<String> next(Fetch.Request request) {
        return describe(send(request).get());
    }

    private Supplier<Fetch.Response> send(Fetch.Request request) {
        return client.send(Fetch.API, version, request.withSessionId(sessionId).withSessionEpoch(epoch++));
    }

    private List<String> describe(Fetch.Response response) {
        assertThat(response.errorCode()).isEqualTo(ErrorCode.NONE);
        assertThat(response.sessionId()).isEqualTo(sessionId);
        return response.responses().stream()
                .flatMap(result -> result.partitions().stream())
                .map(result -> result.partitionIndex() + " "
                        + (result.errorCode() == ErrorCode.NONE
                                ? Batches.values(result) + " up to " + result.highWatermark()
                                : result.errorCode()))
                .toList();
    }
}
