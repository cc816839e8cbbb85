package spool.api;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;
import spool.group.GroupCoordinator;
import spool.protocol.ErrorCode;
import spool.protocol.ListGroups.ListedGroup;
import spool.protocol.ListGroups.Request;
import spool.protocol.ListGroups.Response;

/** ListGroups (key 16): the groups that this broker coordinates. A client asks every broker. */
final class ListGroupsHandler extends GroupHandler<Request, Response> {
    ListGroupsHandler(GroupCoordinator groups) {
        super(groups);
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        Predicate<String> isWantedState = filter(request.statesFilter());
        Predicate<String> isWantedType = filter(request.typesFilter());
        groups.askAll(
                shard -> Response.DEFAULT.withGroups(shard.list().stream()
                        .filter(group -> isWantedState.test(group.groupState()) && isWantedType.test(group.groupType()))
                        .toList()),
                error -> error.code() == ErrorCode.NOT_COORDINATOR
                        ? Response.DEFAULT
                        : Response.DEFAULT.withErrorCode(error.code()),
                parts -> call.reply(merge(parts)));
    }

    private static Predicate<String> filter(List<String> wanted) {
        var names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        wanted.forEach(name -> names.add(name.strip()));
        return name -> names.isEmpty() || names.contains(name);
    }

    /** A list that lacked a loading shard's groups would look complete, so one failure fails the whole. */
    private static Response merge(List<Response> parts) {
        var all = new ArrayList<ListedGroup>();
        for (Response part : parts) {
            if (part.errorCode() != ErrorCode.NONE) return part;
            all.addAll(part.groups());
        }
        return Response.DEFAULT.withGroups(all);
    }
}
