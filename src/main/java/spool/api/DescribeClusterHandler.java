package spool.api;

import java.util.List;
import java.util.function.Supplier;
import spool.metadata.MetadataCache;
import spool.protocol.DescribeCluster.Broker;
import spool.protocol.DescribeCluster.Request;
import spool.protocol.DescribeCluster.Response;
import spool.protocol.ErrorCode;

/** DescribeCluster (key 60): the cluster's id and its brokers. */
final class DescribeClusterHandler implements Handler<Request, Response> {
    private static final int BROKERS = 1;
    static final int CONTROLLERS = 2;

    private final MetadataCache metadata;
    private final Supplier<String> clusterId;
    private final int nodeId;

    DescribeClusterHandler(MetadataCache metadata, Supplier<String> clusterId, int nodeId) {
        this.metadata = metadata;
        this.clusterId = clusterId;
        this.nodeId = nodeId;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        if (request.endpointType() != BROKERS) {
            call.reply(wrongListener(request, "broker"));
            return;
        }
        var cluster = new ClusterView(metadata.image(), call.caller());
        List<Broker> brokers = cluster.brokers(request.includeFencedBrokers()).stream()
                .map(broker -> new Broker(
                        broker.id(),
                        broker.address().host(),
                        broker.address().port(),
                        broker.rack(),
                        broker.isFenced()))
                .toList();
        call.reply(description(request, call, brokers)
                .withClusterId(clusterId.get())
                .withControllerId(cluster.standInController(nodeId)));
    }

    static Response description(Request request, Call<?> call, List<Broker> nodes) {
        Response response =
                Response.DEFAULT.withEndpointType(request.endpointType()).withBrokers(nodes);
        return request.includeClusterAuthorizedOperations()
                ? response.withClusterAuthorizedOperations(call.rights().operationsOnCluster())
                : response;
    }

    static Response wrongListener(Request request, String role) {
        boolean isKnown = request.endpointType() == BROKERS || request.endpointType() == CONTROLLERS;
        return Response.DEFAULT
                .withErrorCode(isKnown ? ErrorCode.MISMATCHED_ENDPOINT_TYPE : ErrorCode.UNSUPPORTED_ENDPOINT_TYPE)
                .withErrorMessage("This is a " + role + "'s listener");
    }
}
