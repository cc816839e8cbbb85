package spool.api;

import java.util.List;
import spool.metadata.MetadataCache;
import spool.protocol.DescribeCluster.Broker;
import spool.protocol.DescribeCluster.Request;
import spool.protocol.DescribeCluster.Response;
import spool.protocol.ErrorCode;

/** DescribeCluster (key 60): the cluster's id and its brokers. */
final class DescribeClusterHandler implements Handler<Request, Response> {
    private static final int BROKERS = 1;
    private static final int CONTROLLERS = 2;

    private final MetadataCache metadata;
    private final String clusterId;
    private final int nodeId;

    DescribeClusterHandler(MetadataCache metadata, String clusterId, int nodeId) {
        this.metadata = metadata;
        this.clusterId = clusterId;
        this.nodeId = nodeId;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        if (request.endpointType() != BROKERS) {
            ErrorCode error = request.endpointType() == CONTROLLERS
                    ? ErrorCode.MISMATCHED_ENDPOINT_TYPE
                    : ErrorCode.UNSUPPORTED_ENDPOINT_TYPE;
            call.reply(Response.DEFAULT.withErrorCode(error).withErrorMessage("This is a broker's listener"));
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
        Response response = Response.DEFAULT
                .withClusterId(clusterId)
                .withControllerId(cluster.standInController(nodeId))
                .withBrokers(brokers);
        call.reply(
                request.includeClusterAuthorizedOperations()
                        ? response.withClusterAuthorizedOperations(ClusterView.CLUSTER_OPERATIONS)
                        : response);
    }
}
