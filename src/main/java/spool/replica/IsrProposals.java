package spool.replica;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import spool.controller.ControllerClient;
import spool.metadata.MetadataImage;
import spool.metadata.MetadataRecord.PartitionState;
import spool.protocol.AlterIsr;
import spool.protocol.AlterIsr.Proposal;
import spool.runtime.Loop;
import spool.runtime.OncePerTurn;

/**
 * Takes leaders' proposals to the controller, many to a request, and keeps at each until its partition epoch is over.
 */
final class IsrProposals {
    private static final int TIMEOUT_MS = 5000;
    private static final int PAUSE_MS = 10;

    private final Loop loop;
    private final ControllerClient controller;
    private final Supplier<MetadataImage> image;
    private final OncePerTurn send;
    private final List<Proposal> open = new ArrayList<>();
    private boolean isSending;

    IsrProposals(Loop loop, ControllerClient controller, Supplier<MetadataImage> image) {
        this.loop = loop;
        this.controller = controller;
        this.image = image;
        this.send = new OncePerTurn(loop, this::send);
    }

    /** Any thread may call this. */
    void submit(Proposal proposal) {
        loop.execute(() -> {
            open.add(proposal);
            send.request();
        });
    }

    private void send() {
        if (isSending) return;
        open.removeIf(proposal -> {
            PartitionState state = image.get().partition(proposal.topicId(), proposal.partition());
            return state == null || state.partitionEpoch() != proposal.partitionEpoch();
        });
        if (open.isEmpty()) return;
        isSending = true;
        controller.send(
                AlterIsr.API,
                new AlterIsr.Request(List.copyOf(open)),
                TIMEOUT_MS,
                answer -> sendAgain(),
                this::sendAgain);
    }

    private void sendAgain() {
        loop.schedule(PAUSE_MS, () -> {
            isSending = false;
            send();
        });
    }
}
