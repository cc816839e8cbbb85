package spool.access;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import spool.config.AccessSettings;
import spool.config.BrokerConfig;
import spool.metadata.MetadataImage;
import spool.metadata.PersistentMap;
import spool.metadata.Quota;
import spool.metadata.Quota.Entity;
import spool.runtime.World;

/** Finds the quota that governs a client, and the {@link Meter} that it shares with others under the same quota. */
public final class Quotas {
    private static final int FEWEST_METERS_TO_SWEEP = 10_000;

    /** Client ids that agree this far share a meter. */
    private static final int MAX_CLIENT_ID_CHARS = 255;

    private final World world;
    private final Supplier<MetadataImage> image;
    private final long burstNanos;

    /** A meter is for one rate, so a quota that is changed starts afresh, with no debt from the old one. */
    private final Map<Quota, Meter> meters = new ConcurrentHashMap<>();

    private volatile int sweepAtSize = FEWEST_METERS_TO_SWEEP;

    public Quotas(World world, BrokerConfig config, Supplier<MetadataImage> image) {
        this.world = world;
        this.image = image;
        long windows = Math.max(1, config.get(AccessSettings.QUOTA_WINDOW_NUM) - 1);
        this.burstNanos = TimeUnit.SECONDS.toNanos(windows * config.get(AccessSettings.QUOTA_WINDOW_SIZE_SECONDS));
    }

    public boolean areAnySet() {
        return !image.get().access().quotas().isEmpty();
    }

    /** Null if no quota of this kind applies. The most specific one wins, and the user counts for more than the id. */
    public Meter meterFor(Quota.Kind kind, String user, String clientId) {
        PersistentMap<Quota.Key, Quota> quotas = image.get().access().quotas();
        for (String userPart : Arrays.asList(user, Quota.DEFAULT, null)) {
            for (String clientPart : Arrays.asList(clientId, Quota.DEFAULT, null)) {
                Quota quota = quotas.get(new Quota.Key(new Entity(userPart, clientPart), kind));
                if (quota == null) continue;
                // A default is not shared: each user or id that falls under it gets the whole of it.
                String shortId = clientId.substring(0, Math.min(clientId.length(), MAX_CLIENT_ID_CHARS));
                var sharers = new Entity(userPart == null ? null : user, clientPart == null ? null : shortId);
                return meter(new Quota(new Quota.Key(sharers, kind), quota.rate()));
            }
        }
        return null;
    }

    private Meter meter(Quota quota) {
        if (meters.size() >= sweepAtSize) {
            meters.values().removeIf(Meter::isRested);
            sweepAtSize = Math.max(FEWEST_METERS_TO_SWEEP, 2 * meters.size());
        }
        return meters.computeIfAbsent(quota, unmetered -> new Meter(quota, burstNanos, world::nanoTime));
    }
}
