package spool.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import spool.metadata.Acl;
import spool.metadata.Acl.Permission;
import spool.metadata.AclOperation;
import spool.metadata.PersistentMap;
import spool.metadata.ResourcePattern;
import spool.metadata.ResourcePattern.Kind;
import spool.metadata.ResourceType;

class AclIndexTest {
    private static final List<AclOperation> OPERATIONS =
            List.of(AclOperation.ALL, AclOperation.READ, AclOperation.WRITE, AclOperation.DESCRIBE);

    private final Random random = new Random(1);

    @Test
    void agreesWithReadingEveryAcl() {
        for (int round = 0; round < 1000; round++) {
            var acls = new PersistentMap<Acl, Acl>();
            for (int i = random.nextInt(30); i > 0; i--) {
                var pattern = new ResourcePattern(
                        oneOf(List.of(ResourceType.TOPIC, ResourceType.GROUP)),
                        oneOf(List.of(Kind.LITERAL, Kind.PREFIXED)),
                        random.nextInt(15) == 0 ? "*" : name());
                var acl = new Acl(
                        pattern,
                        oneOf(List.of("User:a", "User:ab", "User:*")),
                        oneOf(List.of("*", "here", "there")),
                        oneOf(OPERATIONS),
                        random.nextInt(4) == 0 ? Permission.DENY : Permission.ALLOW);
                acls = acls.with(acl, acl);
            }
            var index = new AclIndex(acls, random.nextBoolean());
            int onSome = index.operationsOnSome("User:a", "here", ResourceType.GROUP);
            for (int question = 0; question < 10; question++) {
                String name = name();
                int found = index.operations("User:a", "here", ResourceType.GROUP, name);
                for (AclOperation operation : OPERATIONS.subList(1, OPERATIONS.size())) {
                    boolean isAllowed = plainReading(index, operation, name);
                    assertThat((found & operation.bit()) != 0)
                            .as("%s on %s in round %d", operation, name, round)
                            .isEqualTo(isAllowed);
                    if (isAllowed && operation == AclOperation.READ) {
                        assertThat(onSome & operation.bit()).isNotZero();
                    }
                }
            }
        }
    }

    private static boolean plainReading(AclIndex index, AclOperation operation, String name) {
        List<Acl> covering = new AclFilter(new Acl(
                        new ResourcePattern(ResourceType.GROUP, Kind.MATCH, name),
                        null,
                        null,
                        AclOperation.ANY,
                        Permission.ANY))
                .select(index.acls());
        if (covering.isEmpty()) return index.allowsUnguarded();
        boolean isAllowed = false;
        for (Acl acl : covering) {
            if (acl.principal().equals("User:ab") || acl.host().equals("there")) continue;
            boolean isNamed = acl.operation() == operation || acl.operation() == AclOperation.ALL;
            if (acl.permission() == Permission.DENY && isNamed) return false;
            isAllowed |= acl.permission() == Permission.ALLOW && (isNamed || operation == AclOperation.DESCRIBE);
        }
        return isAllowed;
    }

    private String name() {
        return random.ints(1 + random.nextInt(4), 0, 2)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining());
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
