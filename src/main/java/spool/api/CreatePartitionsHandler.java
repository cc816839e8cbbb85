package spool.api;

import spool.controller.ControllerClient;
import spool.protocol.ApiError;
import spool.protocol.CreatePartitions;
import spool.protocol.CreatePartitions.Request;
import spool.protocol.CreatePartitions.Response;
import spool.protocol.CreatePartitions.TopicResult;

/** CreatePartitions (key 37). The rule is the controller's {@code TopicGrowth}. */
final class CreatePartitionsHandler extends ForwardingHandler<Request, Response> {
    CreatePartitionsHandler(ControllerClient controller) {
        super(CreatePartitions.API, controller);
    }

    @Override
    int timeoutMs(Request request) {
        return request.timeoutMs();
    }

    @Override
    Response failure(Request request, ApiError error) {
        return Response.DEFAULT.withResults(request.topics().stream()
                .map(topic -> new TopicResult(topic.name(), error.code(), error.message()))
                .toList());
    }
}
