package spool.api;

import java.util.stream.Stream;
import spool.controller.ControllerClient;
import spool.protocol.AlterUserScramCredentials;
import spool.protocol.AlterUserScramCredentials.Deletion;
import spool.protocol.AlterUserScramCredentials.Request;
import spool.protocol.AlterUserScramCredentials.Response;
import spool.protocol.AlterUserScramCredentials.Upsertion;
import spool.protocol.AlterUserScramCredentials.UserResult;
import spool.protocol.ApiError;

/** AlterUserScramCredentials (key 51): sets and deletes passwords. The rule is {@code UserChanges}. */
final class AlterUserScramCredentialsHandler extends ForwardingHandler<Request, Response> {
    AlterUserScramCredentialsHandler(ControllerClient controller) {
        super(AlterUserScramCredentials.API, controller);
    }

    @Override
    Response failure(Request request, ApiError error) {
        return Response.DEFAULT.withResults(Stream.concat(
                        request.deletions().stream().map(Deletion::name),
                        request.upsertions().stream().map(Upsertion::name))
                .distinct()
                .map(user -> new UserResult(user, error.code(), error.message()))
                .toList());
    }
}
