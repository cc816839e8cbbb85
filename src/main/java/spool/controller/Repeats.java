package spool.controller;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/** Finds the items that a request names more than once. */
final class Repeats {
    private Repeats() {}

    static <T, K> Set<K> among(List<T> items, Function<T, K> keyOf) {
        var seen = new HashSet<K>();
        var repeated = new HashSet<K>();
        for (T item : items) {
            if (!seen.add(keyOf.apply(item))) repeated.add(keyOf.apply(item));
        }
        return repeated;
    }

    static ApiException refusal() {
        return new ApiException(ErrorCode.INVALID_REQUEST, "The request names this topic more than once");
    }
}
