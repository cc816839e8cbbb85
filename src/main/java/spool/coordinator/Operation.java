package spool.coordinator;

/** A request's work on its shard's state. */
public interface Operation<S, T> {
    /** May refuse the request by throwing an {@link ApiException}, before it has changed anything or kept the reply. */
    void run(S state, Reply<T> reply);
}
