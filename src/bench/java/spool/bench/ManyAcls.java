package spool.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** A produce row on a broker of its own, where each request has to pass the authorizer and 10,000 ACLs. */
final class ManyAcls implements Trial {
    private static final int ACLS = 10_000;

    private final Stage stage;
    private final Trial produce;

    ManyAcls(Stage stage, RawProduce.Shape shape) {
        this.stage = stage;
        // The cluster has no ACL, so the nodes and the benchmark may manage it. Its topics all have one.
        Subject subject = stage.fresh(Map.of(
                "authorizer.class.name",
                "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                "allow.everyone.if.no.acl.found",
                "true"));
        var acls = new ArrayList<>(List.of(allow("ANONYMOUS", PatternType.PREFIXED, "bench")));
        for (int i = 1; i < ACLS; i++) {
            acls.add(
                    i % 10 == 0
                            ? allow("user" + i, PatternType.PREFIXED, "bench")
                            : allow(
                                    i % 3 == 0 ? "ANONYMOUS" : "user" + i,
                                    i % 2 == 0 ? PatternType.LITERAL : PatternType.PREFIXED,
                                    "bench-" + i));
        }
        Subject.get(subject.admin().createAcls(acls).all());
        produce = new RawProduce(subject, shape, Unit.REQUESTS);
    }

    private static AclBinding allow(String user, PatternType type, String topic) {
        return new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, topic, type),
                new AccessControlEntry("User:" + user, "*", AclOperation.ALL, AclPermissionType.ALLOW));
    }

    @Override
    public List<Double> run(Duration length) {
        return produce.run(length);
    }

    @Override
    public void close() {
        stage.close();
    }
}
