package spool.raft;

import java.util.LinkedHashSet;
import spool.config.BrokerConfig;
import spool.raft.QuorumMessage.Greeting;
import spool.raft.QuorumRecord.Voter;
import spool.runtime.Address;

/** A node that knows of no leader. It asks around, and if it is a voter and nobody knows of one, it campaigns. */
final class Seeker extends Role {
    /** How long to wait before campaigning. All but {@code NOW} get jitter, so that voters do not split the vote. */
    static final int NOW = 0;

    static final int SOON = 30;

    private static final int JITTER_MS = 150;
    private static final int FIRST_ASK_MS = 10;
    private static final int MAX_ASK_MS = 250;

    private final int patienceMs;
    private final Founding founding;
    private boolean isImpatient;

    Seeker(Quorum quorum, int patienceMs) {
        super(quorum);
        this.patienceMs = patienceMs;
        this.founding = new Founding(quorum);
    }

    @Override
    void begin() {
        founding.tryToFound();
        after(FIRST_ASK_MS, () -> askAround(FIRST_ASK_MS));
        // An only voter that lists other controllers gives them time to answer: they may be another cluster's.
        boolean isAlone = log.voters() != null
                && log.voters().voters().size() == 1
                && quorum.context.config().controllers().size() <= 1;
        after(patienceMs == NOW || isAlone ? 0 : patienceMs + quorum.random.nextInt(JITTER_MS), () -> {
            isImpatient = true;
            onLogChanged();
        });
    }

    /** The answers' envelopes do the work: one that names a leader ends this role. */
    private void askAround(int intervalMs) {
        var addresses = new LinkedHashSet<Address>();
        for (BrokerConfig.Controller listed : quorum.context.config().controllers()) {
            if (listed.id() != quorum.self().id()) addresses.add(listed.address());
        }
        if (log.voters() != null) {
            for (Voter voter : log.voters().voters()) {
                if (!quorum.isSelf(voter)) addresses.add(addressOf(voter));
            }
        }
        for (Address address : addresses) {
            send(address, greeting(), letter -> founding.onAnswer(address, letter), () -> {});
        }
        after(intervalMs, () -> askAround(Math.min(2 * intervalMs, MAX_ASK_MS)));
    }

    @Override
    void onLogChanged() {
        if (isImpatient && log.isSettled() && quorum.mayCampaign()) quorum.become(new Candidate(quorum));
    }

    @Override
    Greeting greeting() {
        return founding.greeting();
    }
}
