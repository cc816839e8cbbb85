package spool.raft;

import java.util.List;
import spool.raft.QuorumMessage.VoteRequest;
import spool.raft.QuorumMessage.VoteResponse;
import spool.raft.QuorumRecord.Voter;

/**
 * A voter that asks to lead. It asks twice. The first round, the pre-vote, changes nothing anywhere, so a voter that
 * can't win does no harm. Only if that goes well does it take the next epoch and ask in earnest.
 */
final class Candidate extends Role {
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
        private int granted;
        private int denied;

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
                        letter -> count(letter.message() instanceof VoteResponse vote && vote.isGranted()),
                        () -> count(false));
            }
            if (voters.stream().anyMatch(quorum::isSelf)) count(true);
        }

        private void count(boolean isGranted) {
            if (isGranted && ++granted == majority) onWon.run();
            if (!isGranted && ++denied > voters.size() - majority) quorum.become(new Seeker(quorum, Seeker.SOON));
        }
    }
}
