package spool.controller;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import spool.config.BrokerConfig;
import spool.config.BrokerSettings;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord;
import spool.metadata.MetadataRecord.TopicDeleted;
import spool.metadata.TopicImage;
import spool.protocol.ApiException;
import spool.protocol.DeleteTopics.Request;
import spool.protocol.DeleteTopics.Response;
import spool.protocol.DeleteTopics.Target;
import spool.protocol.DeleteTopics.TopicResult;
import spool.protocol.ErrorCode;
import spool.protocol.Uuids;

/** The rule for DeleteTopics. One record does it: each broker removes its files when it replays that, however late. */
final class TopicDeletion {
    private final BrokerConfig config;

    TopicDeletion(BrokerConfig config) {
        this.config = config;
    }

    Decision<Response> decide(MetadataImage image, Request request) {
        Set<Target> repeated = Repeats.among(request.topics(), target -> target);
        var deleted = new LinkedHashSet<UUID>();
        var results = new ArrayList<TopicResult>();
        for (Target target : new LinkedHashSet<>(request.topics())) {
            try {
                if (repeated.contains(target)) throw Repeats.refusal();
                TopicImage topic = find(image, target);
                if (!deleted.add(topic.id())) throw Repeats.refusal();
                results.add(new TopicResult(topic.name(), topic.id(), ErrorCode.NONE, null));
            } catch (ApiException e) {
                results.add(new TopicResult(
                        target.name(),
                        target.topicId(),
                        e.error().code(),
                        e.error().message()));
            }
        }
        List<MetadataRecord> records =
                deleted.stream().<MetadataRecord>map(TopicDeleted::new).toList();
        return new Decision<>(records, Response.DEFAULT.withResponses(results));
    }

    private TopicImage find(MetadataImage image, Target target) {
        if (!image.inForce(config).get(BrokerSettings.DELETE_TOPIC_ENABLE)) {
            throw new ApiException(ErrorCode.TOPIC_DELETION_DISABLED, "delete.topic.enable is false");
        }
        boolean byName = target.name() != null;
        if (byName != target.topicId().equals(Uuids.ZERO)) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "Give a topic's name or its id, and not both");
        }
        TopicImage topic = byName ? image.topic(target.name()) : image.topic(target.topicId());
        if (topic != null) return topic;
        throw new ApiException(
                byName ? ErrorCode.UNKNOWN_TOPIC_OR_PARTITION : ErrorCode.UNKNOWN_TOPIC_ID, "There is no such topic");
    }
}
