package spool.api;

import java.util.List;
import spool.controller.ControllerClient;
import spool.protocol.ApiError;
import spool.protocol.DeleteTopics;
import spool.protocol.DeleteTopics.Request;
import spool.protocol.DeleteTopics.Response;
import spool.protocol.DeleteTopics.Target;
import spool.protocol.DeleteTopics.TopicResult;

/** DeleteTopics (key 20). The rule is the controller's {@code TopicDeletion}. */
final class DeleteTopicsHandler extends ForwardingHandler<Request, Response> {
    private static final int FIRST_TARGETS_VERSION = 6;

    DeleteTopicsHandler(ControllerClient controller) {
        super(DeleteTopics.API, controller);
    }

    /** The controller is asked at the newest version, which has targets where the older ones have names. */
    @Override
    public void handle(Request request, Call<Response> call) {
        List<Target> named =
                request.topicNames().stream().map(Target.DEFAULT::withName).toList();
        super.handle(call.version() >= FIRST_TARGETS_VERSION ? request : request.withTopics(named), call);
    }

    @Override
    int timeoutMs(Request request) {
        return request.timeoutMs();
    }

    @Override
    Response failure(Request request, ApiError error) {
        return Response.DEFAULT.withResponses(request.topics().stream()
                .map(topic -> new TopicResult(topic.name(), topic.topicId(), error.code(), error.message()))
                .toList());
    }
}
