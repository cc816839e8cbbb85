package spool.api;

import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import spool.access.Rights;
import spool.metadata.AclOperation;
import spool.metadata.ResourceType;
import spool.protocol.ApiError;
import spool.protocol.Message;

/**
 * What a kind of request requires of its caller. No handler can be registered without one. A guard stands in front of
 * its handler: it refuses the request, or passes on the part that is allowed and adds its refusals to the response.
 * For a caller whose rights are unlimited it is not run at all.
 */
interface Guard<Q extends Message, R extends Message> {
    /** Judges a request, or an item of one. */
    interface Rule<T> {
        ApiError check(Rights rights, T asked);
    }

    /** Where a message has its list of items. */
    record Items<M, I>(Function<M, List<I>> in, BiFunction<M, List<I>, M> replace) {}

    void pass(Q request, Call<R> call, Handler<Q, R> handler);

    default Guard<Q, R> and(Guard<Q, R> next) {
        return (request, call, handler) ->
                pass(request, call, (passed, amended) -> next.pass(passed, amended, handler));
    }

    /** For what every client needs before it can do anything. */
    static <Q extends Message, R extends Message> Guard<Q, R> open() {
        return (request, call, handler) -> handler.handle(request, call);
    }

    /** For Spool's own requests. Their responses have no room for a refusal, so the connection is closed. */
    static <Q extends Message, R extends Message> Guard<Q, R> nodesOnly() {
        return (request, call, handler) -> {
            ApiError denial = call.rights().checkCluster(AclOperation.CLUSTER_ACTION);
            if (denial.isError()) {
                call.exchange()
                        .answerByClosing(call.caller().principal() + " sent " + call.api()
                                + ", which is for nodes. A node belongs in super.users");
            } else {
                handler.handle(request, call);
            }
        };
    }

    /** For a handler that looks its topics up through the {@link Call}, and so is spared a copy of the request. */
    static <Q extends Message, R extends Message> Guard<Q, R> eachTopic(AclOperation operation) {
        return (request, call, handler) -> handler.handle(request, call.requiring(operation));
    }

    static <Q extends Message, R extends Message> Guard<Q, R> cluster(
            AclOperation operation, BiFunction<Q, ApiError, R> refusal) {
        return whole((rights, request) -> rights.checkCluster(operation), refusal);
    }

    static <Q extends Message, R extends Message> Guard<Q, R> whole(Rule<Q> rule, BiFunction<Q, ApiError, R> refusal) {
        return (request, call, handler) -> {
            ApiError denial = rule.check(call.rights(), request);
            if (denial.isError()) {
                call.reply(refusal.apply(request, denial));
            } else {
                handler.handle(request, call);
            }
        };
    }

    static <Q extends Message, R extends Message, I, O> Guard<Q, R> eachItem(
            Items<Q, I> asked, Items<R, O> answered, Rule<I> rule, BiFunction<I, ApiError, O> refusal) {
        return (request, call, handler) -> {
            var items = Screened.of(asked.in.apply(request), call.rights(), rule, refusal);
            if (items.refusals().isEmpty()) {
                handler.handle(request, call);
                return;
            }
            handler.handle(
                    asked.replace.apply(request, items.allowed()),
                    call.amended(
                            response -> answered.replace.apply(response, items.after(answered.in.apply(response)))));
        };
    }

    /** Takes out of the response what the caller may not see. */
    static <Q extends Message, R extends Message> Guard<Q, R> censor(BiFunction<Rights, R, R> censor) {
        return (request, call, handler) ->
                handler.handle(request, call.amended(response -> censor.apply(call.rights(), response)));
    }

    static <Q extends Message, R extends Message, O> Guard<Q, R> censorEach(
            Items<R, O> answered, BiFunction<Rights, O, O> censor) {
        return censor((rights, response) -> answered.replace.apply(
                response,
                answered.in.apply(response).stream()
                        .map(item -> censor.apply(rights, item))
                        .toList()));
    }

    static <T> Rule<T> need(AclOperation operation, ResourceType type, Function<T, String> nameOf) {
        return (rights, asked) -> rights.check(operation, type, nameOf.apply(asked));
    }
}
