package spool.api;

import java.util.List;
import spool.config.BrokerConfig;
import spool.config.ConfigEntry;
import spool.metadata.MetadataCache;
import spool.metadata.TopicImage;
import spool.protocol.ApiException;
import spool.protocol.DescribeConfigs.ConfigResult;
import spool.protocol.DescribeConfigs.Request;
import spool.protocol.DescribeConfigs.Resource;
import spool.protocol.DescribeConfigs.ResourceResult;
import spool.protocol.DescribeConfigs.Response;
import spool.protocol.DescribeConfigs.Synonym;
import spool.protocol.ErrorCode;

/** DescribeConfigs (key 32): the settings of a topic or of this broker, each with its source. */
final class DescribeConfigsHandler implements Handler<Request, Response> {
    private static final int TOPIC = 2;
    private static final int BROKER = 4;

    private final MetadataCache metadata;
    private final BrokerConfig config;

    DescribeConfigsHandler(MetadataCache metadata, BrokerConfig config) {
        this.metadata = metadata;
        this.config = config;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        call.reply(Response.DEFAULT.withResults(request.resources().stream()
                .map(resource -> answer(resource, request))
                .toList()));
    }

    private ResourceResult answer(Resource resource, Request request) {
        ResourceResult result =
                new ResourceResult(ErrorCode.NONE, null, resource.resourceType(), resource.resourceName(), List.of());
        List<String> keys = resource.configurationKeys();
        try {
            return result.withConfigs(entriesOf(resource).stream()
                    .filter(entry -> keys == null
                            || keys.isEmpty()
                            || keys.contains(entry.setting().name()))
                    .map(entry -> describe(entry, request, resource.resourceType() == BROKER))
                    .toList());
        } catch (ApiException e) {
            return result.withErrorCode(e.error().code())
                    .withErrorMessage(e.error().message());
        }
    }

    private List<ConfigEntry> entriesOf(Resource resource) {
        String name = resource.resourceName();
        if (resource.resourceType() == TOPIC) {
            TopicImage topic = metadata.image().topic(name);
            if (topic == null) {
                throw new ApiException(ClusterView.errorForMissing(name), "There is no topic '" + name + "'");
            }
            return config.topicConfig(topic.settings()).describe(topic.replicationFactor());
        }
        if (resource.resourceType() != BROKER) {
            throw new ApiException(ErrorCode.INVALID_REQUEST, "Only topics and brokers have settings");
        }
        if (name.isEmpty()) return List.of(); // The defaults that were set while running, for the whole cluster.
        if (name.equals(Integer.toString(config.nodeId()))) return config.describe();
        throw new ApiException(
                ErrorCode.INVALID_REQUEST, "This is broker " + config.nodeId() + ", and not '" + name + "'");
    }

    private static ConfigResult describe(ConfigEntry entry, Request request, boolean isReadOnly) {
        List<Synonym> synonyms = entry.values().stream()
                .map(value ->
                        new Synonym(value.name(), value.text(), value.source().ordinal()))
                .toList();
        return ConfigResult.DEFAULT
                .withName(entry.setting().name())
                .withValue(entry.value())
                .withReadOnly(isReadOnly)
                .withIsDefault(entry.source() == ConfigEntry.Source.DEFAULT)
                .withConfigSource(entry.source().ordinal())
                .withSynonyms(request.includeSynonyms() ? synonyms : List.of())
                .withConfigType(entry.setting().type().kind().ordinal())
                .withDocumentation(
                        request.includeDocumentation() ? entry.setting().doc() : null);
    }
}
