package spool.api;

import java.util.LinkedHashMap;
import java.util.List;
import spool.metadata.MetadataCache;
import spool.metadata.ScramUsers;
import spool.protocol.DescribeUserScramCredentials.CredentialInfo;
import spool.protocol.DescribeUserScramCredentials.Request;
import spool.protocol.DescribeUserScramCredentials.Response;
import spool.protocol.DescribeUserScramCredentials.UserName;
import spool.protocol.DescribeUserScramCredentials.UserResult;
import spool.protocol.ErrorCode;

/** DescribeUserScramCredentials (key 50): for which mechanisms do these users, or all users, have a password? */
final class DescribeUserScramCredentialsHandler implements Handler<Request, Response> {
    private final MetadataCache metadata;

    DescribeUserScramCredentialsHandler(MetadataCache metadata) {
        this.metadata = metadata;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        ScramUsers users = metadata.image().users();
        List<String> names = request.users() == null || request.users().isEmpty()
                ? users.names()
                : request.users().stream().map(UserName::name).toList();
        var results = new LinkedHashMap<String, UserResult>();
        for (String name : names) {
            results.put(
                    name,
                    results.containsKey(name)
                            ? new UserResult(name, ErrorCode.DUPLICATE_RESOURCE, "The user is named twice", List.of())
                            : describe(users, name));
        }
        call.reply(Response.DEFAULT.withErrorMessage(null).withResults(List.copyOf(results.values())));
    }

    private static UserResult describe(ScramUsers users, String name) {
        List<CredentialInfo> infos = users.credentialsOf(name).values().stream()
                .map(credential -> new CredentialInfo(credential.mechanism().id(), credential.iterations()))
                .toList();
        return infos.isEmpty()
                ? new UserResult(name, ErrorCode.RESOURCE_NOT_FOUND, "There is no such user", infos)
                : new UserResult(name, ErrorCode.NONE, null, infos);
    }
}
