package spool.access;

import spool.config.BrokerConfig;
import spool.metadata.MetadataCache;
import spool.runtime.World;

/** A node's ACLs and quotas, as its listeners need them. */
public record Access(Authorizer authorizer, Quotas quotas, MetadataCache metadata) {
    public Access(World world, BrokerConfig config, MetadataCache metadata) {
        this(new Authorizer(world, config, metadata::image), new Quotas(world, config, metadata::image), metadata);
    }
}
