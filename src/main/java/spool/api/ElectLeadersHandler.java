package spool.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import spool.controller.ControllerClient;
import spool.protocol.ApiError;
import spool.protocol.ElectLeaders;
import spool.protocol.ElectLeaders.PartitionResult;
import spool.protocol.ElectLeaders.Request;
import spool.protocol.ElectLeaders.Response;
import spool.protocol.ElectLeaders.TopicQuery;
import spool.protocol.ElectLeaders.TopicResult;

/** ElectLeaders (key 43). The rule is the controller's {@code RequestedElections}. */
final class ElectLeadersHandler extends ForwardingHandler<Request, Response> {
    ElectLeadersHandler(ControllerClient controller) {
        super(ElectLeaders.API, controller);
    }

    @Override
    int timeoutMs(Request request) {
        return request.timeoutMs();
    }

    /** Version 0 has no error code but the partitions'. */
    @Override
    Response failure(Request request, ApiError error) {
        var topics = new ArrayList<TopicResult>();
        for (TopicQuery topic : Objects.requireNonNullElse(request.topicPartitions(), List.<TopicQuery>of())) {
            topics.add(new TopicResult(
                    topic.topic(),
                    topic.partitions().stream()
                            .map(partition -> new PartitionResult(partition, error.code(), error.message()))
                            .toList()));
        }
        return new Response(0, error.code(), topics);
    }
}
