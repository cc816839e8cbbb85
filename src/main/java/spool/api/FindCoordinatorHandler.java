package spool.api;

import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import spool.coordinator.InternalTopic;
import spool.metadata.AclOperation;
import spool.metadata.MetadataCache;
import spool.metadata.ResourceType;
import spool.metadata.TopicImage;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.FindCoordinator.Coordinator;
import spool.protocol.FindCoordinator.Request;
import spool.protocol.FindCoordinator.Response;

/**
 * FindCoordinator (key 10): which broker leads the shard of a key? The first request creates the internal topic and
 * waits for it, where Kafka tells the client to ask again. */
final class FindCoordinatorHandler implements Handler<Request, Response> {

    private static final int TRANSACTION_KEY = 1;
    private static final int FIRST_BATCHED_VERSION = 4;

    private final MetadataCache metadata;
    private final List<InternalTopic> topics;

    /** @param topics each at the index of its type of key */
    FindCoordinatorHandler(MetadataCache metadata, List<InternalTopic> topics) {
        this.metadata = metadata;
        this.topics = topics;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        if (request.keyType() < 0 || request.keyType() >= topics.size()) {
            reply(
                    request,
                    call,
                    key -> failure(key, ErrorCode.INVALID_REQUEST, "No coordinator has keys of this type."));
            return;
        }
        InternalTopic internal = topics.get(request.keyType());
        internal.ensureExists(() -> call.worker().loop().execute(() -> {
            var cluster = new ClusterView(metadata.image(), call.caller());
            TopicImage topic = cluster.image().topic(internal.name());
            List<ClusterView.Reachable> brokers = cluster.brokers(false);
            reply(request, call, key -> find(key, topic, brokers));
        }));
    }

    /** DESCRIBE on each group or transactional id. One who may ask for none does not cause the topic to be created. */
    static Guard<Request, Response> guard() {
        return (request, call, handler) -> {
            ResourceType type =
                    request.keyType() == TRANSACTION_KEY ? ResourceType.TRANSACTIONAL_ID : ResourceType.GROUP;
            BiFunction<String, ApiError, Coordinator> refusal =
                    (key, denial) -> failure(key, denial.code(), denial.message());
            Guard.Rule<String> rule = Guard.need(AclOperation.DESCRIBE, type, key -> key);
            List<String> asked =
                    call.version() >= FIRST_BATCHED_VERSION ? request.coordinatorKeys() : List.of(request.key());
            var keys = Screened.of(asked, call.rights(), rule, refusal);
            if (keys.allowed().isEmpty()) {
                Iterator<Coordinator> refusals = keys.refusals().iterator();
                reply(request, call, key -> refusals.next());
            } else {
                handler.handle(
                        request.withCoordinatorKeys(keys.allowed()),
                        call.amended(response -> response.withCoordinators(keys.after(response.coordinators()))));
            }
        };
    }

    private static Coordinator find(String key, TopicImage topic, List<ClusterView.Reachable> brokers) {
        int leader = InternalTopic.leaderOf(key, topic);
        for (ClusterView.Reachable broker : brokers) {
            if (broker.id() == leader) {
                return new Coordinator(
                        key, leader, broker.address().host(), broker.address().port(), ErrorCode.NONE, null);
            }
        }
        return failure(key, ErrorCode.COORDINATOR_NOT_AVAILABLE, null);
    }

    private static Coordinator failure(String key, ErrorCode error, String message) {
        return new Coordinator(key, -1, "", -1, error, message);
    }

    private static void reply(Request request, Call<Response> call, Function<String, Coordinator> answer) {
        if (call.version() >= FIRST_BATCHED_VERSION) {
            call.reply(Response.DEFAULT.withCoordinators(
                    request.coordinatorKeys().stream().map(answer).toList()));
            return;
        }
        Coordinator only = answer.apply(request.key());
        call.reply(new Response(
                0, only.errorCode(), only.errorMessage(), only.nodeId(), only.host(), only.port(), List.of()));
    }
}
