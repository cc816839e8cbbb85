package spool.api;

import java.util.ArrayList;
import java.util.List;
import spool.config.BrokerConfig;
import spool.protocol.Fetch.Request;
import spool.protocol.Fetch.Response;
import spool.protocol.Fetch.TopicQuery;
import spool.replica.Replica;
import spool.replica.Replicas;
import spool.replica.Worker;
import spool.runtime.World;

/**
 * Fetch (key 1), for consumers: takes the request to the worker that has its session. Followers have a request of their
 * own, so a replica id here is ignored. Versions 0 to 3 expect older record formats, and get an error.
 */
final class FetchHandler implements Handler<Request, Response> {
    private final Replicas replicas;
    private final List<FetchSessions> sessionsByWorker = new ArrayList<>();

    FetchHandler(Replicas replicas, List<Worker> workers, BrokerConfig config, World world) {
        this.replicas = replicas;
        for (Worker worker : workers) {
            sessionsByWorker.add(new FetchSessions(replicas, worker, workers.size(), config, world));
        }
    }

    @Override
    public Dispatch dispatch() {
        return Dispatch.ON_REACTOR;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        FetchSessions sessions = sessionsByWorker.get(workerIndex(request, call));
        sessions.worker().loop().execute(call.throttle().timed(() -> sessions.fetch(request, call)));
    }

    /** Any worker can read any partition, but the owner of one hears first that it has new records. */
    private int workerIndex(Request request, Call<Response> call) {
        if (request.sessionId() != FetchSessions.NO_SESSION) {
            return Math.floorMod(request.sessionId(), sessionsByWorker.size());
        }
        if (request.topics().isEmpty() || request.topics().get(0).partitions().isEmpty()) {
            return call.worker().index();
        }
        TopicQuery first = request.topics().get(0);
        Replica replica = replicas.topic(first.topic(), first.topicId())
                .replica(first.partitions().get(0).partition());
        return (replica == null ? call.worker() : replica.worker()).index();
    }
}
