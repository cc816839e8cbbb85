package spool.raft;

import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import spool.config.BrokerConfig;
import spool.log.DataDirectory;
import spool.protocol.Uuids;
import spool.raft.QuorumMessage.Greeting;
import spool.raft.QuorumRecord.Voter;
import spool.raft.QuorumRecord.VoterSet;
import spool.runtime.Address;
import spool.runtime.Refusal;

/**
 * Makes a cluster of blank nodes, with no format step.
 *
 * <p>A blank node can't tell a new cluster from one whose records it has lost. So founding takes every listed node, not
 * a majority: each must be blank, list the same nodes, and have seen the same directories behind them. The first record
 * follows from those directory ids, which are already on disk, so every node that gets this far writes the same one,
 * and a crash at any point only means asking again.
 */
final class Founding {
    private final Quorum quorum;
    private final List<BrokerConfig.Controller> listed;
    private final List<String> listedText;
    private final Map<Address, Post.Letter> answers = new HashMap<>();

    Founding(Quorum quorum) {
        this.quorum = quorum;
        this.listed = quorum.identity.founds() == DataDirectory.Founds.ALONE
                ? List.of()
                : quorum.context.config().controllers();
        this.listedText =
                listed.stream().map(BrokerConfig.Controller::toString).sorted().toList();
    }

    Greeting greeting() {
        boolean mayFound =
                quorum.context.config().isController() && quorum.identity.founds() != DataDirectory.Founds.NEVER;
        if (quorum.log.voters() != null || !mayFound) return Greeting.DEFAULT;
        return new Greeting(true, listedText, directoriesOf(founders()));
    }

    void onAnswer(Address from, Post.Letter letter) {
        answers.remove(from);
        if (!greeting().isFounding() || !(letter.message() instanceof Greeting theirs) || !theirs.isFounding()) return;
        if (!theirs.listed().equals(listedText)) {
            refuse("node " + quorum.self().id() + " lists the controllers " + listedText + ", but node "
                    + letter.sender().id() + " at " + from + " lists " + theirs.listed());
            return;
        }
        answers.put(from, letter);
        tryToFound();
    }

    void tryToFound() {
        List<Voter> founders = greeting().isFounding() ? founders() : List.of();
        if (founders.stream().noneMatch(quorum::isSelf) || !quorum.log.isSettled()) return;
        var clusterIds = new TreeSet<String>(); // Those that were given by formatting.
        if (quorum.clusterId() != null) clusterIds.add(quorum.clusterId());
        for (Post.Letter answer : answers.values()) {
            if (!((Greeting) answer.message()).founders().equals(directoriesOf(founders))) return;
            if (answer.clusterId() != null) clusterIds.add(answer.clusterId());
        }
        if (quorum.identity.hasData()) {
            throw new Refusal(
                    "The metadata log of cluster " + quorum.clusterId() + " is lost, and no other node has it");
        }
        if (clusterIds.size() > 1) {
            refuse("its nodes were formatted with different cluster ids: " + clusterIds);
            return;
        }
        String clusterId = clusterIds.isEmpty() ? idFrom(founders) : clusterIds.first();
        quorum.log.appendOwn(VoterSet.DEFAULT.withClusterId(clusterId).withVoters(founders), 0);
    }

    /** In order of id. Empty until every listed node has answered, each under an id of its own. */
    private List<Voter> founders() {
        if (listed.isEmpty()) return List.of(quorum.self());
        var byId = new TreeMap<Integer, Voter>();
        for (BrokerConfig.Controller entry : listed) {
            Post.Letter answer = answers.get(entry.address());
            Voter node = entry.id() == quorum.self().id() ? quorum.self() : answer == null ? null : answer.sender();
            if (node == null) return List.of();
            if (entry.id() != BrokerConfig.UNKNOWN_ID && entry.id() != node.id()) {
                refuse(entry + " is listed, but the node there has node.id " + node.id());
                return List.of();
            }
            Voter twin = byId.put(node.id(), node);
            if (twin != null) {
                refuse(Post.usedTwice(twin, node));
                return List.of();
            }
        }
        return List.copyOf(byId.values());
    }

    private static List<UUID> directoriesOf(List<Voter> nodes) {
        return nodes.stream().map(Voter::directoryId).toList();
    }

    private static String idFrom(List<Voter> founders) {
        long high = 0;
        long low = 0;
        for (UUID directory : directoriesOf(founders)) {
            high ^= directory.getLeastSignificantBits();
            low ^= directory.getMostSignificantBits();
        }
        // Without its top bit, the id can't start with the '-' that would make it look like a flag.
        return Uuids.format(new UUID(high & Long.MAX_VALUE, low));
    }

    private void refuse(String reason) {
        quorum.post.notice(Level.ERROR, "Can't found a cluster: " + reason);
    }
}
