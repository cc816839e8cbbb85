package spool.controller;

import java.util.function.Consumer;
import spool.protocol.Api;
import spool.protocol.Message;
import spool.protocol.WireReader;
import spool.runtime.Loop;

/** How a broker asks the active controller for a decision. */
public final class ControllerClient {
    private final Loop loop;
    private final Controller controller;

    public ControllerClient(Loop loop, Controller controller) {
        this.loop = loop;
        this.controller = controller;
    }

    /**
     * Any thread may call this. One of the callbacks runs on the quorum's reactor: {@code onAnswer} once this node's
     * own image shows what was decided.
     */
    public <Q extends Message, R extends Message> void send(
            Api<Q, R> api, Q request, long timeoutMs, Consumer<R> onAnswer, Runnable onTimeout) {
        int version = api.highestVersion();
        byte[] body = request.toBytes(version);
        loop.execute(() -> controller.handle(
                api.key(), body, answer -> onAnswer.accept(api.readResponse(new WireReader(answer), version))));
    }
}
