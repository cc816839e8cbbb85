package spool.client;

/** What a coordinator is in charge of. The type is FindCoordinator's number for its kind. */
public record CoordinatorKey(int type, String name) {
    public static CoordinatorKey group(String groupId) {
        return new CoordinatorKey(0, groupId);
    }

    public static CoordinatorKey transaction(String transactionalId) {
        return new CoordinatorKey(1, transactionalId);
    }
}
