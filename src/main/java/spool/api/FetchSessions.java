package spool.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.protocol.ErrorCode;
import spool.protocol.Fetch.Request;
import spool.protocol.Fetch.Response;
import spool.replica.Replicas;
import spool.replica.Worker;
import spool.runtime.World;

/**
 * One worker's fetch sessions (KIP-227). A session remembers a consumer's partitions, so that each request and reply
 * names only those that changed. A fetch with no session gets one that lasts for that fetch alone.
 */
final class FetchSessions {
    static final int NO_SESSION = 0;

    private static final int OPENING_EPOCH = 0;
    private static final int SESSIONLESS_EPOCH = -1;
    private static final int MIN_IDLE_TO_EVICT_MS = 120_000;

    private final PartitionFetcher fetcher;
    private final Worker worker;
    private final int workerCount;
    private final int slots;
    private final int maxBytes;

    private final RandomGenerator random;
    private final Map<Integer, FetchSession> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    FetchSessions(Replicas replicas, Worker worker, int workerCount, BrokerConfig config, World world) {
        this.fetcher = new PartitionFetcher(
                replicas,
                worker,
                new RackReading(replicas, config),
                config.get(BrokerSettings.FETCH_MAX_BYTES),
                world.logger());
        this.worker = worker;
        this.workerCount = workerCount;
        this.slots = (int)
                Math.ceil((double) config.get(BrokerSettings.MAX_INCREMENTAL_FETCH_SESSION_CACHE_SLOTS) / workerCount);
        this.maxBytes = config.get(BrokerSettings.FETCH_MAX_BYTES);

        this.random = world.newRandom();
    }

    Worker worker() {
        return worker;
    }

    void fetch(Request request, Call<Response> call) {
        int epoch = request.sessionEpoch();
        if (epoch == OPENING_EPOCH || epoch == SESSIONLESS_EPOCH) {
            evict(request.sessionId());
            int id = epoch == OPENING_EPOCH && makeRoom() ? newId() : NO_SESSION;
            var session = new FetchSession(id, fetcher, worker.loop(), maxBytes);
            if (id != NO_SESSION) leastRecentFirst.put(id, session);
            session.fetchAll(request, call);
            return;
        }
        FetchSession session = leastRecentFirst.get(request.sessionId());
        ErrorCode error =
                session == null ? ErrorCode.FETCH_SESSION_ID_NOT_FOUND : session.errorFor(request, call.version());
        if (error == ErrorCode.NONE) {
            session.fetchChanges(request, call);
        } else {
            call.reply(Response.DEFAULT.withErrorCode(error));
        }
    }

    private boolean makeRoom() {
        if (leastRecentFirst.size() < slots) return true;
        if (slots == 0) return false;
        FetchSession eldest = leastRecentFirst.values().iterator().next();
        if (worker.loop().nowMs() - eldest.lastUsedMs() < MIN_IDLE_TO_EVICT_MS) return false;
        evict(eldest.id());
        return true;
    }

    private void evict(int id) {
        FetchSession session = leastRecentFirst.remove(id);
        if (session != null) session.close();
    }

    /** An id says which worker has its session. */
    private int newId() {
        while (true) {
            int id = random.nextInt(1, Integer.MAX_VALUE / workerCount) * workerCount + worker.index();
            if (!leastRecentFirst.containsKey(id)) return id;
        }
    }
}
