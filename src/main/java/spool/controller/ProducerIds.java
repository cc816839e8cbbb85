package spool.controller;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.CountersAdvanced;
import spool.protocol.AllocateProducerIds;
import spool.runtime.Loop;

/** Hands out producer ids that the cluster has never used. A broker takes a block at a time from the controller. */
public final class ProducerIds {
    private static final int BLOCK_SIZE = 1000;
    private static final int TIMEOUT_MS = 5000;

    private final Loop loop;
    private final ControllerClient controller;
    private final int brokerId;
    private final Deque<Consumer<OptionalLong>> waiting = new ArrayDeque<>();
    private long nextId;
    private long endId;

    public ProducerIds(Loop loop, ControllerClient controller, int brokerId) {
        this.loop = loop;
        this.controller = controller;
        this.brokerId = brokerId;
    }

    /** The controller's rule. */
    static Decision<AllocateProducerIds.Response> allocateBlock(
            MetadataImage image, AllocateProducerIds.Request request) {
        var record = new CountersAdvanced(image.nextProducerId() + BLOCK_SIZE, image.firstLeaderEpoch());
        return new Decision<>(List.of(record), new AllocateProducerIds.Response(image.nextProducerId(), BLOCK_SIZE));
    }

    /**
     * Any thread may call this. The answer comes on the quorum's reactor, and is empty if no controller could be
     * reached.
     */
    public void next(Consumer<OptionalLong> onId) {
        loop.execute(() -> {
            waiting.add(onId);
            if (waiting.size() == 1) serve(); // Otherwise a block is on its way.
        });
    }

    private void serve() {
        while (!waiting.isEmpty() && nextId < endId) waiting.remove().accept(OptionalLong.of(nextId++));
        if (waiting.isEmpty()) return;
        controller.send(
                AllocateProducerIds.API,
                new AllocateProducerIds.Request(brokerId),
                TIMEOUT_MS,
                this::onBlock,
                this::giveUp);
    }

    private void onBlock(AllocateProducerIds.Response block) {
        nextId = block.firstId();
        endId = nextId + block.count();
        serve();
    }

    private void giveUp() {
        while (!waiting.isEmpty()) waiting.remove().accept(OptionalLong.empty());
    }
}
