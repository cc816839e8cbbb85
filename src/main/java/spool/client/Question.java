package spool.client;

import java.util.Map;

/** What a consumer has asked a leader about one partition. It lapses if the consumer seeks before the answer comes. */
final class Question {
    final AssignedPartition state;
    final int leaderEpoch;
    private final int generation;

    private Question(AssignedPartition state, int leaderEpoch) {
        this.state = state;
        this.leaderEpoch = leaderEpoch;
        this.generation = state.generation;
    }

    static void add(AssignedPartition state, Leader leader, Map<Integer, PartitionRequest<Question>> requests) {
        state.isAsking = true;
        PartitionRequest.to(leader, requests)
                .add(state.partition, leader.topicId(), new Question(state, leader.epoch()));
    }

    int index() {
        return state.partition.partition();
    }

    /** Takes note that the answer has come, and returns whether it still matters. */
    boolean close() {
        if (generation != state.generation) return false;
        state.isAsking = false;
        return true;
    }
}
