package spool.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Consumer;
import java.util.function.Function;
import spool.coordinator.Reply;
import spool.protocol.ApiError;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/** A reply that a test can look at. */
final class Answer<T> implements Reply<T> {
    private final Function<ErrorCode, T> failure;
    private T value;

    private Answer(Function<ErrorCode, T> failure) {
        this.failure = failure;
    }

    static <T> Answer<T> of(Consumer<Reply<T>> operation, Function<ErrorCode, T> failure) {
        var answer = new Answer<>(failure);
        try {
            operation.accept(answer);
        } catch (ApiException e) {
            answer.refuse(e.error());
        }
        return answer;
    }

    static ErrorCode errorOf(Runnable operation) {
        try {
            operation.run();
            return ErrorCode.NONE;
        } catch (ApiException e) {
            return e.error().code();
        }
    }

    boolean isWaiting() {
        return value == null;
    }

    T get() {
        assertThat(value).as("the answer").isNotNull();
        return value;
    }

    @Override
    public void send(T answer) {
        assertThat(value).as("an earlier answer").isNull();
        value = answer;
    }

    @Override
    public void refuse(ApiError error) {
        send(failure.apply(error.code()));
    }
}
