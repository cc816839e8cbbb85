package spool.coordinator;

import java.util.function.Function;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/**
 * The way to answer one request, now or in a later operation. The answer leaves once everything that the shard has
 * written so far is committed, so write first. If the shard closes before that, the caller is told so instead.
 */
public interface Reply<T> {
    void send(T answer);

    void refuse(ApiError error);

    default void refuse(ErrorCode error) {
        refuse(ApiError.of(error));
    }

    /** Goes on with a request that has waited. Like an {@link Operation}, the step may refuse it by throwing. */
    default void attempt(Runnable step) {
        try {
            step.run();
        } catch (ApiException e) {
            refuse(e.error());
        }
    }

    /** This reply, for code that has only what the answer is made from. */
    default <U> Reply<U> from(Function<U, T> toAnswer) {
        return new Reply<>() {
            @Override
            public void send(U made) {
                Reply.this.send(toAnswer.apply(made));
            }

            @Override
            public void refuse(ApiError error) {
                Reply.this.refuse(error);
            }
        };
    }
}
