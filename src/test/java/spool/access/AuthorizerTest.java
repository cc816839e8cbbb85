package spool.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import spool.config.BrokerConfig;
import spool.metadata.AclOperation;
import spool.metadata.MetadataImage;
import spool.metadata.ResourceType;
import spool.net.Caller;
import spool.net.Principal;
import spool.runtime.Address;
import spool.simulator.Simulation;

class AuthorizerTest {
    private final Authorizer authorizer = new Authorizer(
            Simulation.withSeed(1).machine("node").boot(),
            new BrokerConfig(Map.of(
                    "authorizer.class.name",
                    "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                    "allow.everyone.if.no.acl.found",
                    "true",
                    "super.users",
                    "User:CN=a,O=b; User:admin")),
            () -> MetadataImage.EMPTY);

    @Test
    void onlySuperUsersAreAllowedAnythingUntilTheAclsAreLoaded() {
        assertThat(List.of("CN=a,O=b", "admin")).allMatch(this::mayRead);
        assertThat(mayRead("alice")).isFalse();
        authorizer.onLoaded();
        assertThat(mayRead("alice")).isTrue();
    }

    private boolean mayRead(String user) {
        var address = new Address("somewhere", 1);
        return authorizer
                .rightsOf(new Caller(0, "L", address, address, new Principal(user)))
                .allows(AclOperation.READ, ResourceType.TOPIC, "orders");
    }
}
