package spool.metadata;

import java.util.List;
import spool.metadata.MetadataRecord.AclChanged;
import spool.metadata.MetadataRecord.QuotaChanged;

/** The cluster's ACLs and quotas. The {@code access} package gives them their meaning. */
public record AccessImage(PersistentMap<Acl, Acl> acls, PersistentMap<Quota.Key, Quota> quotas) {
    static final AccessImage EMPTY = new AccessImage(new PersistentMap<>(), new PersistentMap<>());

    AccessImage after(AclChanged change) {
        Acl acl = Acl.of(change);
        return new AccessImage(change.exists() ? acls.with(acl, acl) : acls.without(acl), quotas);
    }

    AccessImage after(QuotaChanged change) {
        Quota quota = Quota.of(change);
        return new AccessImage(acls, quota.rate() > 0 ? quotas.with(quota.key(), quota) : quotas.without(quota.key()));
    }

    void addRecordsTo(List<MetadataRecord> records) {
        for (Acl acl : acls.values()) records.add(acl.toRecord(true));
        for (Quota quota : quotas.values()) records.add(quota.toRecord());
    }
}
