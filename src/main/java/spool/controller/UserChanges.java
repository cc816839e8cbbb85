package spool.controller;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord;
import spool.metadata.ScramUsers;
import spool.protocol.AlterUserScramCredentials.Deletion;
import spool.protocol.AlterUserScramCredentials.Request;
import spool.protocol.AlterUserScramCredentials.Response;
import spool.protocol.AlterUserScramCredentials.Upsertion;
import spool.protocol.AlterUserScramCredentials.UserResult;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;
import spool.sasl.InitialUsers;
import spool.sasl.Mechanism;
import spool.sasl.Scram;
import spool.sasl.ScramCredential;

/** Sets and deletes SCRAM passwords. As in Kafka, a request may make one change to each user. */
final class UserChanges {
    private UserChanges() {}

    /** For a cluster that has never had a user. */
    static List<MetadataRecord> addInitial(MetadataImage image, List<InitialUsers.User> initial) {
        var records = new ArrayList<MetadataRecord>();
        if (initial.isEmpty() || image.users().hasHadAny()) return records;
        var byUser = new TreeMap<String, Map<Mechanism, ScramCredential>>();
        for (InitialUsers.User user : initial) {
            byUser.computeIfAbsent(user.name(), name -> new TreeMap<>())
                    .put(user.credential().mechanism(), user.credential());
        }
        byUser.forEach((name, credentials) -> records.add(ScramUsers.change(name, credentials.values())));
        return records;
    }

    private record Change(String user, Consumer<Map<Mechanism, ScramCredential>> edit) {}

    static Decision<Response> decide(MetadataImage image, Request request) {
        var changes = new ArrayList<Change>();
        for (Deletion asked : request.deletions()) changes.add(new Change(asked.name(), held -> delete(held, asked)));
        for (Upsertion asked : request.upsertions()) changes.add(new Change(asked.name(), held -> put(held, asked)));
        Set<String> repeated = Repeats.among(changes, Change::user);

        var records = new ArrayList<MetadataRecord>();
        var results = new LinkedHashMap<String, UserResult>();
        for (Change change : changes) {
            ApiError error = ApiError.NONE;
            try {
                if (repeated.contains(change.user)) {
                    throw new ApiException(ErrorCode.DUPLICATE_RESOURCE, "A request can change a user only once");
                }
                if (change.user.isEmpty()) throw unacceptable("A user needs a name");
                Map<Mechanism, ScramCredential> credentials = image.users().credentialsOf(change.user);
                change.edit.accept(credentials);
                records.add(ScramUsers.change(change.user, credentials.values()));
            } catch (ApiException e) {
                error = e.error();
            }
            results.put(change.user, new UserResult(change.user, error.code(), error.message()));
        }
        return new Decision<>(records, Response.DEFAULT.withResults(List.copyOf(results.values())));
    }

    private static void delete(Map<Mechanism, ScramCredential> credentials, Deletion asked) {
        Mechanism mechanism = mechanism(asked.mechanism());
        if (credentials.remove(mechanism) == null) {
            throw new ApiException(ErrorCode.RESOURCE_NOT_FOUND, "The user has no password for " + mechanism);
        }
    }

    private static void put(Map<Mechanism, ScramCredential> credentials, Upsertion asked) {
        Mechanism mechanism = mechanism(asked.mechanism());
        if (asked.iterations() < Scram.MIN_ITERATIONS || asked.iterations() > Scram.MAX_ITERATIONS) {
            throw unacceptable("Iterations must be from " + Scram.MIN_ITERATIONS + " to " + Scram.MAX_ITERATIONS);
        }
        if (asked.salt().length == 0 || asked.salt().length > Scram.MAX_SALT_BYTES) {
            throw unacceptable("A salt must have from 1 to " + Scram.MAX_SALT_BYTES + " bytes");
        }
        if (asked.saltedPassword().length == 0) throw unacceptable("The salted password is empty");
        credentials.put(
                mechanism, ScramCredential.of(mechanism, asked.iterations(), asked.salt(), asked.saltedPassword()));
    }

    private static Mechanism mechanism(int id) {
        Mechanism mechanism = Mechanism.scramWithId(id);
        if (mechanism == null) throw new ApiException(ErrorCode.UNSUPPORTED_SASL_MECHANISM, "Unknown SCRAM mechanism");
        return mechanism;
    }

    private static ApiException unacceptable(String why) {
        return new ApiException(ErrorCode.UNACCEPTABLE_CREDENTIAL, why);
    }
}
