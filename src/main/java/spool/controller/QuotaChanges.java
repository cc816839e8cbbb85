package spool.controller;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord;
import spool.metadata.Quota;
import spool.metadata.Quota.Entity;
import spool.protocol.AlterClientQuotas.Edit;
import spool.protocol.AlterClientQuotas.Entry;
import spool.protocol.AlterClientQuotas.Part;
import spool.protocol.AlterClientQuotas.Request;
import spool.protocol.AlterClientQuotas.Response;
import spool.protocol.AlterClientQuotas.Result;
import spool.protocol.ApiException;
import spool.protocol.ErrorCode;

/** The rule for AlterClientQuotas. Each entity takes all of its changes or none. */
final class QuotaChanges {
    private QuotaChanges() {}

    static Decision<Response> decide(MetadataImage image, Request request) {
        Set<Set<Part>> repeated = Repeats.among(request.entries(), entry -> new HashSet<>(entry.entity()));
        var records = new ArrayList<MetadataRecord>();
        var results = new ArrayList<Result>();
        for (Entry entry : request.entries()) {
            try {
                if (repeated.contains(new HashSet<>(entry.entity()))) {
                    throw invalid("The request names this entity more than once");
                }
                for (Quota quota : quotasIn(entry)) {
                    Quota before = image.access().quotas().get(quota.key());
                    if (quota.rate() != (before == null ? 0 : before.rate())) records.add(quota.toRecord());
                }
                results.add(new Result(ErrorCode.NONE, null, entry.entity()));
            } catch (ApiException e) {
                results.add(new Result(e.error().code(), e.error().message(), entry.entity()));
            }
        }
        return new Decision<>(request.validateOnly() ? List.of() : records, new Response(0, results));
    }

    private static List<Quota> quotasIn(Entry entry) {
        Entity entity = entityOf(entry.entity());
        for (String key : Repeats.among(entry.ops(), Edit::key)) throw invalid(key + " is changed more than once");
        var quotas = new ArrayList<Quota>();
        for (Edit edit : entry.ops()) {
            Quota.Kind kind = Arrays.stream(Quota.Kind.values())
                    .filter(known -> known.label().equals(edit.key()))
                    .findFirst()
                    .orElseThrow(() ->
                            invalid("The quotas are producer_byte_rate, consumer_byte_rate and request_percentage, not "
                                    + edit.key()));
            boolean mustBeWhole = kind != Quota.Kind.REQUEST_PERCENTAGE;
            boolean isValid =
                    edit.value() > 0 && edit.value() <= Long.MAX_VALUE && !(mustBeWhole && edit.value() % 1 != 0);
            if (!edit.remove() && !isValid) {
                throw invalid(edit.key() + " must be a " + (mustBeWhole ? "whole " : "") + "number above 0");
            }
            quotas.add(new Quota(new Quota.Key(entity, kind), edit.remove() ? 0 : edit.value()));
        }
        return quotas;
    }

    private static Entity entityOf(List<Part> parts) {
        var names = new HashMap<String, String>();
        for (Part part : parts) {
            if (Quota.DEFAULT.equals(part.entityName())) throw invalid("An entity's name can't be empty");
            names.put(part.entityType(), Objects.requireNonNullElse(part.entityName(), Quota.DEFAULT));
        }
        var entity = new Entity(names.get(Entity.USER), names.get(Entity.CLIENT_ID));
        if (parts.isEmpty() || entity.parts(Part::new).size() != parts.size()) {
            throw invalid("An entity is a user, a client-id, or one of each");
        }
        return entity;
    }

    private static ApiException invalid(String message) {
        return new ApiException(ErrorCode.INVALID_REQUEST, message);
    }
}
