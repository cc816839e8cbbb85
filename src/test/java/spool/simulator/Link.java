package spool.simulator;

import java.util.ArrayDeque;
import java.util.Queue;

/** Carries packets one way between two machines. They wait while it is cut, or either end has no power. */
final class Link {
    private final Simulation simulation;
    private final Machine from;
    private final Machine to;
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private boolean cut;

    Link(Simulation simulation, Machine from, Machine to) {
        this.simulation = simulation;
        this.from = from;
        this.to = to;
    }

    /** Returns when the packet is due, which a connection passes with its next one, to keep them in order. */
    long send(long notBeforeUs, Runnable packet) {
        long dueUs =
                Math.max(notBeforeUs, simulation.nowUs() + simulation.network().delayUs());
        simulation.at(dueUs, () -> {
            waiting.add(packet);
            deliver();
        });
        return dueUs;
    }

    void setCut(boolean nowCut) {
        cut = nowCut;
        retry();
    }

    void retry() {
        if (!waiting.isEmpty()) simulation.afterUs(simulation.network().delayUs(), this::deliver);
    }

    private void deliver() {
        if (cut || !from.isPowered() || !to.isPowered()) return;
        while (!waiting.isEmpty()) waiting.remove().run();
    }
}
