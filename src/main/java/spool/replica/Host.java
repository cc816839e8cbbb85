package spool.replica;

import java.lang.System.Logger;
import java.util.function.Supplier;
import spool.metadata.MetadataImage;

/**
 * What every replica takes from the broker that it is on.
 *
 * @param image at least as new as any state that a replica has been given
 */
record Host(
        int brokerId,
        Supplier<MetadataImage> image,
        IsrProposals proposals,
        Fetchers fetchers,
        long maxLagMs,
        Logger logger) {}
