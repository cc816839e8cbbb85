package spool.protocol;

/** Refuses one item of a request, from deep in the checks on it. It is an answer, so it has no stack trace. */
public class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public ApiException(ErrorCode code, String message) {
        super(message, null, false, false);
        this.code = code;
    }

    public ApiError error() {
        return new ApiError(code, getMessage());
    }
}
