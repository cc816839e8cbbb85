package spool.group;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.protocol.PartitionId;

/** What the rules for offsets need to know of a group's members, whichever protocol they speak. */
interface Membership {
    /** A group that is only a name to commit under, for consumers that choose their own partitions. */
    Membership NONE = new Membership() {
        @Override
        public GroupState state() {
            return GroupState.EMPTY;
        }

        @Override
        public boolean isEmpty() {
            return true;
        }

        @Override
        public String protocolType() {
            return "";
        }

        @Override
        public long emptySinceWallMs() {
            return 0;
        }

        @Override
        public Optional<Set<String>> subscribedTopics() {
            return Optional.of(Set.of());
        }

        @Override
        public void admitCommit(Claim claim, List<PartitionId> partitions) {
            if (claim.epoch() >= 0) throw new ApiException(ErrorCode.UNKNOWN_MEMBER_ID, null);
        }
    };

    /**
     * Who a request says that it is from.
     *
     * @param epoch a generation or a member epoch, and negative from somebody who is no member
     */
    record Claim(String memberId, String instanceId, int epoch, int version, boolean isTransactional) {}

    GroupState state();

    boolean isEmpty();

    String protocolType();

    /** Means nothing while there are members. */
    long emptySinceWallMs();

    /** Absent while they are not known, and then any topic may be in use. */
    Optional<Set<String>> subscribedTopics();

    /** @throws ApiException unless the claimant may commit offsets for these partitions */
    void admitCommit(Claim claim, List<PartitionId> partitions);
}
