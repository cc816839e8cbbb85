package spool.simulator;

import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;
import java.util.concurrent.Executor;

/** Threads that share a queue. With several, a task can overtake those just ahead of it. */
final class SimulatedPool implements Executor {
    private final Simulation simulation;
    private final List<SimulatedThread> threads = new ArrayList<>();
    private final List<Runnable> tasks = new LinkedList<>();

    SimulatedPool(SimulatedWorld world, int threadCount) {
        this.simulation = world.simulation();
        for (int i = 0; i < threadCount; i++) threads.add(world.startThread(this::runOne));
    }

    @Override
    public void execute(Runnable task) {
        simulation.afterFlushes(() -> add(task));
    }

    private void add(Runnable task) {
        tasks.add(task);
        SimulatedThread soonest = null;
        for (SimulatedThread thread : threads) {
            if (!thread.isWoken() && (soonest == null || thread.freeAtUs() < soonest.freeAtUs())) soonest = thread;
        }
        if (soonest != null) soonest.wake();
    }

    private void runOne() {
        if (tasks.isEmpty()) return;
        tasks.remove(simulation.random().nextInt(Math.min(tasks.size(), threads.size())))
                .run();
        if (!tasks.isEmpty()) simulation.running().wake();
    }
}
