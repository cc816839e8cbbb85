package spool.api;

import spool.controller.ControllerClient;
import spool.protocol.AlterConfigs;
import spool.protocol.AlterConfigs.Request;
import spool.protocol.AlterConfigs.ResourceResult;
import spool.protocol.AlterConfigs.Response;
import spool.protocol.ApiError;

/** AlterConfigs (key 33): whatever it does not name goes back to its default. The rule is {@code SettingChanges}. */
final class AlterConfigsHandler extends ForwardingHandler<Request, Response> {
    AlterConfigsHandler(ControllerClient controller) {
        super(AlterConfigs.API, controller);
    }

    @Override
    Response failure(Request request, ApiError error) {
        return Response.DEFAULT.withResponses(request.resources().stream()
                .map(asked -> failureOf(asked, error))
                .toList());
    }

    static ResourceResult failureOf(AlterConfigs.Resource asked, ApiError error) {
        return new ResourceResult(error.code(), error.message(), asked.resourceType(), asked.resourceName());
    }
}
