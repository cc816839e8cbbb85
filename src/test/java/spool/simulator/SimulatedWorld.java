package spool.simulator;

import java.io.IOException;
import java.lang.System.Logger;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import spool.runtime.Address;
import spool.runtime.Disk;
import spool.runtime.Loop;
import spool.runtime.Reactor;
import spool.runtime.ServerSocket;
import spool.runtime.World;

/** The world of one process, from its boot to its death. */
public final class SimulatedWorld implements World {
    private final Simulation simulation;
    private final Machine machine;
    private final MountedDisk disk;
    private final Logger logger;
    private final List<SimulatedThread> threads = new ArrayList<>();
    private boolean alive = true;
    private boolean paused;

    SimulatedWorld(Simulation simulation, Machine machine) {
        this.simulation = simulation;
        this.machine = machine;
        this.disk = new MountedDisk(machine.disk());
        this.logger = simulation.story().loggerFor(machine.name());
    }

    /**
     * Runs code at once, as the process's main thread, where flushes take no time. Returns whether the process is still
     * alive: a power cut or an {@linkplain Machine#onFailure orderly failure} ends the code quietly.
     */
    public boolean run(Runnable code) {
        try {
            if (alive) code.run();
        } catch (ProcessEnded e) {
            if (alive) throw new IllegalStateException(machine + " used the disk of a process that has ended", e);
        } catch (RuntimeException e) {
            // A dead process runs no finally blocks, so whatever they throw on the way out never happened.
            if (alive) machine.fail(e);
        }
        return alive;
    }

    @Override
    public Loop startLoop(String name) {
        return new SimulatedLoop(this);
    }

    @Override
    public Reactor startReactor(String name) {
        return new SimulatedReactor(this);
    }

    @Override
    public Executor startPool(String name, int threadCount) {
        return new SimulatedPool(this, threadCount);
    }

    @Override
    public ServerSocket bind(Address address, ServerSocket.Options options) throws IOException {
        return machine.ports().bind(this, address);
    }

    @Override
    public Disk disk() {
        return disk;
    }

    @Override
    public RandomGenerator newSecretRandom() {
        return newRandom();
    }

    @Override
    public RandomGenerator newRandom() {
        return new SplittableRandom(simulation.random().nextLong());
    }

    @Override
    public Logger logger() {
        return logger;
    }

    @Override
    public int processors() {
        return 2;
    }

    @Override
    public String hostName() {
        return machine.name();
    }

    public Machine machine() {
        return machine;
    }

    public boolean isAlive() {
        return alive;
    }

    Simulation simulation() {
        return simulation;
    }

    SimulatedThread startThread(Runnable work) {
        var thread = new SimulatedThread(this, work);
        threads.add(thread);
        return thread;
    }

    boolean isPaused() {
        return paused;
    }

    void setPaused(boolean nowPaused) {
        paused = nowPaused;
        if (!paused) wakeAll();
    }

    void starveSomeThreads(long durationMs) {
        for (SimulatedThread thread : threads) {
            if (simulation.random().nextInt(4) == 0) thread.blockUntil(simulation.nowUs() + 1000 * durationMs);
        }
    }

    void wakeAll() {
        threads.forEach(SimulatedThread::wake);
    }

    void end() {
        alive = false;
        disk.unmount();
    }

    @Override
    public long nanoTime() {
        return TimeUnit.MILLISECONDS.toNanos(machine().clock().monotonicMs());
    }
}
