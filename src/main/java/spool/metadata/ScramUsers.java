package spool.metadata;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import spool.metadata.MetadataRecord.ScramKeys;
import spool.metadata.MetadataRecord.ScramUserChanged;
import spool.sasl.Mechanism;
import spool.sasl.ScramCredential;

/**
 * The users who can log in with SCRAM.
 *
 * @param hasHadAny keeps the initial users from coming back once the last user has been deleted
 */
public record ScramUsers(PersistentMap<String, ScramUserChanged> byName, boolean hasHadAny) {
    static final ScramUsers NONE = new ScramUsers(new PersistentMap<>(), false);

    /** The record that leaves a user with just these credentials. */
    public static ScramUserChanged change(String user, Collection<ScramCredential> credentials) {
        return new ScramUserChanged(
                user,
                credentials.stream()
                        .map(one -> new ScramKeys(
                                one.mechanism().id(), one.iterations(), one.salt(), one.storedKey(), one.serverKey()))
                        .toList());
    }

    /** A copy, which is empty for an unknown user. */
    public Map<Mechanism, ScramCredential> credentialsOf(String user) {
        var credentials = new TreeMap<Mechanism, ScramCredential>();
        ScramUserChanged found = byName.get(user);
        if (found == null) return credentials;
        for (ScramKeys keys : found.credentials()) {
            Mechanism mechanism = Mechanism.scramWithId(keys.mechanism());
            credentials.put(
                    mechanism,
                    new ScramCredential(mechanism, keys.iterations(), keys.salt(), keys.storedKey(), keys.serverKey()));
        }
        return credentials;
    }

    /** In order. */
    public List<String> names() {
        return byName.values().stream().map(ScramUserChanged::name).toList();
    }

    ScramUsers with(ScramUserChanged change) {
        boolean isDeleted = change.credentials().isEmpty();
        if (isDeleted && byName.get(change.name()) == null) return new ScramUsers(byName, true);
        return new ScramUsers(isDeleted ? byName.without(change.name()) : byName.with(change.name(), change), true);
    }

    List<ScramUserChanged> toRecords() {
        List<ScramUserChanged> records = byName.values();
        return records.isEmpty() && hasHadAny ? List.of(change("", List.of())) : records;
    }
}
