package spool.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import spool.config.PropertiesFile;
import spool.protocol.Uuids;
import spool.runtime.Refusal;

/** This node's latest vote, in the file {@code quorum-state}. */
final class VoteStore {
    private static final String EPOCH = "epoch";
    private static final String VOTED_FOR = "voted.directory.id";

    record Vote(int epoch, UUID votedFor) {}

    private final Quorum.Context context;
    private final Path path;
    private final Deque<Runnable> writes = new ArrayDeque<>();
    private final Vote saved;

    VoteStore(Quorum.Context context, Path directory) {
        this.context = context;
        this.path = directory.resolve("quorum-state");
        this.saved = context.disk().exists(path) ? read() : new Vote(0, null);
    }

    private Vote read() {
        Map<String, String> text = PropertiesFile.read(context.disk(), path);
        try {
            return new Vote(Integer.parseInt(text.get(EPOCH)), Uuids.parse(text.getOrDefault(VOTED_FOR, "")));
        } catch (IllegalArgumentException e) {
            throw new Refusal(path + " is damaged", e);
        }
    }

    /** As it was when the node started. */
    Vote saved() {
        return saved;
    }

    /** Votes are written one at a time, in order, so that an old one never replaces a newer. */
    void save(Vote vote, Runnable onSaved) {
        String text = EPOCH + "=" + vote.epoch() + "\n" + VOTED_FOR + "=" + Uuids.format(vote.votedFor()) + "\n";
        writes.add(() -> {
            context.disk().replace(path, text.getBytes(UTF_8));
            context.loop().execute(() -> {
                writes.remove();
                if (!writes.isEmpty()) context.diskThreads().execute(writes.element());
                onSaved.run();
            });
        });
        if (writes.size() == 1) context.diskThreads().execute(writes.element());
    }
}
