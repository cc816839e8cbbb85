package spool.api;

import java.util.UUID;
import spool.access.Rights;
import spool.metadata.AclOperation;
import spool.metadata.MetadataCache;
import spool.metadata.ResourceType;
import spool.metadata.TopicImage;
import spool.protocol.ApiError;
import spool.protocol.ErrorCode;
import spool.protocol.Uuids;

/** Judges topics that a request gives by name or by id. ACLs know only names. */
record TopicRights(MetadataCache metadata) {
    /** An unknown id is refused here, since whoever gets the request next may know it, and would not check. */
    ApiError check(Rights rights, AclOperation operation, String name, UUID id) {
        String known = nameOf(name, id);
        return known == null
                ? ApiError.of(ErrorCode.UNKNOWN_TOPIC_ID)
                : rights.check(operation, ResourceType.TOPIC, known);
    }

    boolean maySee(Rights rights, String name, UUID id) {
        String known = nameOf(name, id);
        return known != null && rights.allows(AclOperation.DESCRIBE, ResourceType.TOPIC, known);
    }

    private String nameOf(String name, UUID id) {
        if (id.equals(Uuids.ZERO)) return name;
        TopicImage topic = metadata.image().topic(id);
        return topic == null ? null : topic.name();
    }
}
