package spool.replica;

import java.lang.System.Logger;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import spool.metadata.MetadataImage;

/**
 * What every replica takes from the broker that it is on.
 *
 * @param image at least as new as any state that a replica has been given
 * @param onDamage told, on any thread, the id of a topic that has a damaged log here
 */
record Host(
        int brokerId,
        Supplier<MetadataImage> image,
        IsrProposals proposals,
        Fetchers fetchers,
        long maxLagMs,
        Consumer<UUID> onDamage,
        Logger logger) {}
