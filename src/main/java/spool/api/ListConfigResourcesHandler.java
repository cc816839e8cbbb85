package spool.api;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import spool.config.ConfigResource;
import spool.metadata.MetadataCache;
import spool.metadata.MetadataImage;
import spool.metadata.SettingsImage;
import spool.metadata.TopicImage;
import spool.protocol.ErrorCode;
import spool.protocol.ListConfigResources.Request;
import spool.protocol.ListConfigResources.Resource;
import spool.protocol.ListConfigResources.Response;

/**
 * ListConfigResources (key 74): every topic and broker, and the groups that have settings of their own. There are no
 * loggers or subscriptions to clients' metrics, which are all that version 0 asks for.
 */
final class ListConfigResourcesHandler implements Handler<Request, Response> {
    private static final int BROKER_LOGGER = 8;
    private static final int CLIENT_METRICS = 16;

    private final MetadataCache metadata;

    ListConfigResourcesHandler(MetadataCache metadata) {
        this.metadata = metadata;
    }

    @Override
    public void handle(Request request, Call<Response> call) {
        List<Integer> wanted = call.version() == 0 ? List.of(CLIENT_METRICS) : request.resourceTypes();
        if (!wanted.stream().allMatch(ListConfigResourcesHandler::isKnown)) {
            call.reply(Response.DEFAULT.withErrorCode(ErrorCode.UNSUPPORTED_VERSION));
            return;
        }
        var resources = new ArrayList<Resource>();
        for (ConfigResource.Type type : ConfigResource.Type.values()) {
            if (!wanted.isEmpty() && !wanted.contains(type.id())) continue;
            namesOf(type, metadata.image()).forEach(name -> resources.add(new Resource(name, type.id())));
        }
        call.reply(Response.DEFAULT.withConfigResources(resources));
    }

    private static boolean isKnown(int type) {
        return type == BROKER_LOGGER
                || type == CLIENT_METRICS
                || ConfigResource.Type.withId(type).isPresent();
    }

    private static Stream<String> namesOf(ConfigResource.Type type, MetadataImage image) {
        return switch (type) {
            case TOPIC -> image.topics().stream().map(TopicImage::name);
            case BROKER -> image.brokers().stream().map(broker -> Integer.toString(broker.id()));
            case GROUP ->
                image.settings().values().stream()
                        .map(SettingsImage::resource)
                        .filter(resource -> resource.type() == type)
                        .map(ConfigResource::name);
        };
    }
}
