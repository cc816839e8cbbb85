package spool.api;

import java.util.Objects;
import spool.group.GroupCoordinator;
import spool.group.Requester;
import spool.metadata.ResourceType;
import spool.protocol.Message;

/** A handler whose work is done on a group's shard, so that the reactor only has to pass it on. */
abstract class GroupHandler<Q extends Message, R extends Message> implements Handler<Q, R> {
    private static final int NOT_ASKED_FOR = Integer.MIN_VALUE;

    final GroupCoordinator groups;

    GroupHandler(GroupCoordinator groups) {
        this.groups = groups;
    }

    @Override
    public Dispatch dispatch() {
        return Dispatch.ON_REACTOR;
    }

    static Requester requesterOf(Call<?> call) {
        String clientId = Objects.requireNonNullElse(call.exchange().header().clientId(), "");
        return new Requester(clientId, "/" + call.caller().address().host(), call.version());
    }

    static int authorizedOperations(boolean areAskedFor, Call<?> call, String groupId) {
        return areAskedFor ? call.rights().operationsOn(ResourceType.GROUP, groupId) : NOT_ASKED_FOR;
    }
}
