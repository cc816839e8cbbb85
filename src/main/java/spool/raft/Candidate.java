package spool.raft;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import spool.raft.QuorumMessage.VoteRequest;
import spool.raft.QuorumMessage.VoteResponse;
import spool.raft.QuorumRecord.Voter;

/**
 * A voter that asks to lead. It asks twice. The first round, the pre-vote, changes nothing anywhere, so a voter that
 * can't win does no harm. Only if that goes well does it take the next epoch and ask in earnest.
 */
final class Candidate extends Role {
    private final Set<UUID> responsive = new HashSet<>(); // By directory id.

    Candidate(Quorum quorum) {
        super(quorum);
    }

    @Override
    void begin() {
        new Round(true, () -> quorum.voteForSelfInNextEpoch(ifCurrent(this::askInEarnest))).ask();
    }

    private void askInEarnest() {
        new Round(false, () -> quorum.become(new Leader(quorum))).ask();
    }

    private final class Round {
        private final List<Voter> voters = log.voters().voters();
        private final int majority = voters.size() / 2 + 1;
        private final boolean isPreVote;
        private final Runnable onWon;
        private final List<Voter> awaited = new ArrayList<>(voters);
        private int granted;

        Round(boolean isPreVote, Runnable onWon) {
            this.isPreVote = isPreVote;
            this.onWon = onWon;
        }

        void ask() {
            for (Voter voter : voters) {
                if (quorum.isSelf(voter)) continue;
                send(
                        addressOf(voter),
                        new VoteRequest(isPreVote, voter.directoryId(), log.lastEpoch(), log.endOffset()),
                        letter -> {
                            responsive.add(voter.directoryId());
                            count(voter, letter.message() instanceof VoteResponse vote && vote.isGranted());
                        },
                        () -> count(voter, false));
            }
            voters.stream().filter(quorum::isSelf).forEach(self -> count(self, true));
        }

        private void count(Voter voter, boolean isGranted) {
            awaited.removeIf(other -> other.id() == voter.id());
            if (isGranted && ++granted == majority) onWon.run();
            if (isGranted) return;
            // After a split vote, waiting for one who ignored the pre-vote would only add a timeout to the failover.
            long hopes = awaited.stream()
                    .filter(other -> isPreVote || responsive.contains(other.directoryId()))
                    .count();
            if (granted + hopes < majority) quorum.become(new Seeker(quorum, Seeker.SOON));
        }
    }
}
