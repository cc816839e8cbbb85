package spool.api;

import java.util.List;
import java.util.Objects;
import spool.protocol.DescribeCluster.Broker;
import spool.protocol.DescribeCluster.Request;
import spool.protocol.DescribeCluster.Response;
import spool.raft.Quorum;

/**
 * DescribeCluster (key 60) on a controller's listener: the voters, and which of them is active. It is to a client with
 * {@code bootstrap.controllers} what Metadata is to any other.
 */
final class DescribeControllersHandler implements Handler<Request, Response> {
    private final Quorum quorum;

    DescribeControllersHandler(Quorum quorum) {
        this.quorum = quorum;
    }

    @Override
    public Dispatch dispatch() {
        return Dispatch.ON_REACTOR;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        if (request.endpointType() != DescribeClusterHandler.CONTROLLERS) {
            call.reply(DescribeClusterHandler.wrongListener(request, "controller"));
            return;
        }
        List<Broker> voters = quorum.voters().stream()
                .map(voter -> new Broker(voter.id(), voter.host(), voter.port(), null, false))
                .toList();
        call.reply(DescribeClusterHandler.description(request, call, voters)
                .withClusterId(Objects.requireNonNullElse(quorum.clusterId(), ""))
                .withControllerId(quorum.leader() == null ? -1 : quorum.leader().id()));
    }
}
