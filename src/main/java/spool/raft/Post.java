package spool.raft;

import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import spool.net.ClientConnection;
import spool.protocol.MalformedMessageException;
import spool.protocol.QuorumCall;
import spool.protocol.TypedMessage;
import spool.protocol.Uuids;
import spool.protocol.WireReader;
import spool.raft.Envelope.Peer;
import spool.raft.QuorumMessage.Refused;
import spool.raft.QuorumMessage.VoteRequest;
import spool.raft.QuorumRecord.Voter;
import spool.runtime.Address;
import spool.runtime.Refusal;

/** Puts the quorum's messages in envelopes and takes them out, and keeps strangers' messages from having any effect. */
final class Post {
    private static final int MAX_NOTICES = 100;

    /** @param leader null unless the sender is in touch with one */
    record Letter(String clusterId, int epoch, Voter sender, Voter leader, QuorumMessage message) {}

    private final Quorum quorum;
    private final Set<String> notices = new HashSet<>();
    private boolean hasJoined;
    private boolean isClosed;

    Post(Quorum quorum) {
        this.quorum = quorum;
    }

    void send(
            ClientConnection via, QuorumMessage message, int timeoutMs, Consumer<Letter> onAnswer, Runnable onFailure) {
        via.send(
                QuorumCall.API,
                new QuorumCall.Request(seal(message)),
                timeoutMs,
                received -> {
                    if (isClosed) return;
                    Letter letter = open(received.response().envelope());
                    String conflict =
                            letter.message() instanceof Refused refused ? refused.reason() : conflictWith(letter);
                    if (conflict != null) {
                        onConflict(via.address(), letter, conflict);
                        onFailure.run();
                        return;
                    }
                    quorum.learn(letter.epoch(), letter.leader());
                    onAnswer.accept(letter);
                },
                failure -> {
                    if (quorum.leader() == null) {
                        notice(
                                Level.INFO,
                                "Waiting for the controller at " + via.address() + ": " + failure.getMessage());
                    }
                    onFailure.run();
                });
    }

    void receive(QuorumCall.Request request, Consumer<QuorumCall.Response> respond) {
        Consumer<QuorumMessage> reply = message -> respond.accept(new QuorumCall.Response(seal(message)));
        Letter letter = open(request.envelope());
        String conflict = conflictWith(letter);
        if (conflict != null) {
            notice(Level.WARNING, "Refused a node: " + conflict);
            reply.accept(new Refused(conflict));
        } else if (isClosed) {
            reply.accept(quorum.role().greeting());
        } else {
            if (isTrusted(letter)) quorum.learn(letter.epoch(), letter.leader());
            quorum.answer(letter, reply);
        }
    }

    /** A blank node joins only a cluster that its own settings lead it to, or that knows its disk. */
    private boolean isTrusted(Letter letter) {
        return quorum.log.voters() != null
                || (letter.message() instanceof VoteRequest request
                        && request.voterDirectoryId().equals(quorum.self().directoryId()));
    }

    private String conflictWith(Letter letter) {
        String ours = quorum.clusterId();
        if (ours != null && letter.clusterId() != null && !ours.equals(letter.clusterId())) {
            return describe(letter.sender()) + " belongs to cluster " + letter.clusterId() + ", but "
                    + describe(quorum.self()) + " belongs to cluster " + ours;
        }
        boolean isTwin = letter.sender().id() == quorum.self().id() && !quorum.isSelf(letter.sender());
        return isTwin ? usedTwice(letter.sender(), quorum.self()) : null;
    }

    static String usedTwice(Voter one, Voter other) {
        return "node.id " + one.id() + " is used twice: by " + describe(one) + ", and by " + describe(other);
    }

    private static String describe(Voter node) {
        return "node " + node.id() + " at " + Role.addressOf(node) + " (directory " + Uuids.format(node.directoryId())
                + ")";
    }

    /**
     * Of two nodes that disagree, a newcomer stops if the other is in a working cluster. Otherwise a person decides.
     */
    private void onConflict(Address with, Letter letter, String conflict) {
        if (!hasJoined && letter.leader() != null) {
            throw new Refusal("This node, on " + quorum.context.world().hostName() + ", can't join the cluster at "
                    + with + ": " + conflict);
        }
        notice(Level.ERROR, "Can't work with the node at " + with + ": " + conflict);
    }

    void onLeaderFound(Voter leader) {
        notices.clear();
        if (quorum.isSelf(leader) && quorum.log.voters().voters().size() == 1) return;
        notice(Level.INFO, "Node " + leader.id() + " leads the quorum in epoch " + quorum.epoch());
    }

    /** This node is one of the cluster's, so a conflict from now on is the other's fault. */
    void onJoined() {
        hasJoined = true;
    }

    /** Says each thing once, until a leader is found. */
    void notice(Level level, String text) {
        if (notices.size() < MAX_NOTICES && notices.add(text)) {
            quorum.context.world().logger().log(level, text);
        }
    }

    void close() {
        isClosed = true;
    }

    private byte[] seal(QuorumMessage message) {
        return new Envelope(
                        quorum.clusterId(),
                        quorum.epoch(),
                        peerOf(quorum.self()),
                        peerOf(quorum.role().leader()),
                        message.encode())
                .toBytes(0);
    }

    private static Letter open(byte[] bytes) {
        Envelope envelope = Envelope.read(new WireReader(bytes), 0);
        if (envelope.sender().id() < 0) throw new MalformedMessageException("an envelope has no sender");
        return new Letter(
                envelope.clusterId(),
                envelope.epoch(),
                voterOf(envelope.sender()),
                voterOf(envelope.leader()),
                TypedMessage.decode(ByteBuffer.wrap(envelope.message()), QuorumMessage::read));
    }

    private static Peer peerOf(Voter node) {
        return node == null
                ? Peer.DEFAULT
                : new Peer(node.id(), node.directoryId(), node.host(), node.port(), node.isBroker());
    }

    private static Voter voterOf(Peer node) {
        return node.id() < 0
                ? null
                : new Voter(node.id(), node.directoryId(), node.host(), node.port(), node.isBroker());
    }
}
