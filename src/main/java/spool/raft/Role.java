package spool.raft;

import java.util.function.Consumer;
import spool.config.BrokerSettings;
import spool.config.Setting;
import spool.net.ClientConnection;
import spool.raft.QuorumMessage.Greeting;
import spool.raft.QuorumRecord.Voter;
import spool.runtime.Address;

/**
 * What a node does until the next election or failure. A role is never taken up twice, and whatever it started is
 * dropped when it ends, so no answer or timer is ever applied to a situation that it was not meant for.
 */
abstract class Role {
    final Quorum quorum;
    final QuorumLog log;

    Role(Quorum quorum) {
        this.quorum = quorum;
        this.log = quorum.log;
    }

    void begin() {}

    void end() {}

    /** Something was written or flushed, or the log is no longer busy. */
    void onLogChanged() {}

    /** Null unless this node is in touch with a leader, or is one. */
    Voter leader() {
        return null;
    }

    Greeting greeting() {
        return Greeting.DEFAULT;
    }

    final boolean isCurrent() {
        return quorum.role() == this;
    }

    final Runnable ifCurrent(Runnable task) {
        return () -> {
            if (isCurrent()) task.run();
        };
    }

    final void after(long delayMs, Runnable task) {
        quorum.context.loop().schedule(delayMs, ifCurrent(task));
    }

    /** For a message that is answered at once. */
    final void send(Address to, QuorumMessage message, Consumer<Post.Letter> onAnswer, Runnable onFailure) {
        ClientConnection shared = quorum.context.connections().to(to);
        send(shared, message, get(BrokerSettings.CONTROLLER_QUORUM_ELECTION_TIMEOUT_MS), onAnswer, onFailure);
    }

    final void send(
            ClientConnection via,
            QuorumMessage message,
            int timeoutMs,
            Consumer<Post.Letter> onAnswer,
            Runnable onFailure) {
        quorum.post.send(
                via,
                message,
                timeoutMs,
                letter -> {
                    if (isCurrent()) onAnswer.accept(letter);
                },
                ifCurrent(onFailure));
    }

    final <T> T get(Setting<T> setting) {
        return quorum.context.config().get(setting);
    }

    static Address addressOf(Voter node) {
        return new Address(node.host(), node.port());
    }
}
