package spool.access;

import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import spool.config.AccessSettings;
import spool.config.BrokerConfig;
import spool.metadata.Acl;
import spool.metadata.MetadataImage;
import spool.metadata.PersistentMap;
import spool.metadata.ResourceType;
import spool.net.Caller;
import spool.net.Principal;
import spool.runtime.Refusal;
import spool.runtime.World;

/** One node's judge of callers. It remembers its verdicts until an ACL changes, so a usual check is one hash lookup. */
public final class Authorizer {
    /** At this many verdicts, all are forgotten. */
    private static final int MAX_VERDICTS = 50_000;

    private static final String USER = "User:";
    private static final int MAX_REMEMBERED_NAME_CHARS = 255;
    private static final long NANOS_BETWEEN_LOGGED_DENIALS = 100_000_000;

    /** @param name null for any resource of the type */
    private record Question(Principal principal, String host, ResourceType type, String name) {}

    private record Verdicts(AclIndex index, Map<Question, Integer> known) {}

    private final World world;
    private final Supplier<MetadataImage> image;
    private final boolean isEnabled;
    private final boolean allowsUnguarded;
    private final Set<Principal> superUsers = new HashSet<>();
    private final AtomicLong lastLoggedNanos;
    private volatile Verdicts verdicts; // Null until the ACLs are loaded.

    public Authorizer(World world, BrokerConfig config, Supplier<MetadataImage> image) {
        this.world = world;
        this.image = image;
        this.isEnabled = !config.get(AccessSettings.AUTHORIZER_CLASS_NAME).isEmpty();
        this.allowsUnguarded = config.get(AccessSettings.ALLOW_EVERYONE_IF_NO_ACL_FOUND);
        this.lastLoggedNanos = new AtomicLong(world.nanoTime() - NANOS_BETWEEN_LOGGED_DENIALS);
        for (String user : config.get(AccessSettings.SUPER_USERS).split(";")) {
            if (user.isBlank()) continue;
            if (!user.strip().startsWith(USER)) {
                throw new Refusal("super.users needs principals such as User:alice, not '" + user + "'");
            }
            superUsers.add(new Principal(user.strip().substring(USER.length())));
        }
    }

    public boolean isEnabled() {
        return isEnabled;
    }

    /**
     * The image has caught up with the log. Before that it may have a permission, and lack the denial that followed.
     */
    public void onLoaded() {
        if (verdicts == null) verdicts = fresh(image.get().access().acls());
    }

    public Rights rightsOf(Caller caller) {
        if (!isEnabled || superUsers.contains(caller.principal())) return Rights.UNLIMITED;
        return new Rights(this, caller.principal(), caller.address().host());
    }

    int operations(Principal principal, String host, ResourceType type, String name) {
        Verdicts current = verdicts;
        if (current == null) return 0;
        PersistentMap<Acl, Acl> acls = image.get().access().acls();
        if (current.index.acls() != acls || current.known.size() >= MAX_VERDICTS) {
            current = fresh(acls);
            verdicts = current;
        }
        var question = new Question(principal, host, type, name);
        Integer known = current.known.get(question);
        if (known != null) return known;
        int operations = name == null
                ? current.index.operationsOnSome(principal.toString(), host, type)
                : current.index.operations(principal.toString(), host, type, name);
        if (name == null || name.length() <= MAX_REMEMBERED_NAME_CHARS) current.known.put(question, operations);
        return operations;
    }

    private Verdicts fresh(PersistentMap<Acl, Acl> acls) {
        return new Verdicts(new AclIndex(acls, allowsUnguarded), new ConcurrentHashMap<>());
    }

    /** Ten a second at most, so that a caller can't fill the disk by being refused. */
    void logDenial(String denial) {
        long nowNanos = world.nanoTime();
        long last = lastLoggedNanos.get();
        if (nowNanos - last >= NANOS_BETWEEN_LOGGED_DENIALS && lastLoggedNanos.compareAndSet(last, nowNanos)) {
            world.logger().log(Level.INFO, denial);
        }
    }
}
