package spool.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import spool.access.Rights;
import spool.protocol.ApiError;

/** A request's items, divided into those that may go on and the answers to those that may not. */
record Screened<I, O>(List<I> allowed, List<O> refusals) {
    static <I, O> Screened<I, O> of(
            List<I> items, Rights rights, Guard.Rule<I> rule, BiFunction<I, ApiError, O> refusal) {
        var screened = new Screened<I, O>(new ArrayList<>(), new ArrayList<>());
        for (I item : items) {
            ApiError denial = rule.check(rights, item);
            if (denial.isError()) {
                screened.refusals.add(refusal.apply(item, denial));
            } else {
                screened.allowed.add(item);
            }
        }
        return screened;
    }

    /** The answers to the allowed items, and then the refusals. */
    List<O> after(List<O> answers) {
        return Stream.concat(answers.stream(), refusals.stream()).toList();
    }
}
