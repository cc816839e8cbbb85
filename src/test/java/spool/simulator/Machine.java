package spool.simulator;

import static spool.runtime.Invariants.check;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import spool.runtime.Refusal;

/** A host that runs one process at a time. Its disk and its clock outlive them all. */
public final class Machine {
    /** Hears what becomes of a machine's processes. What it throws fails the run. */
    public interface Observer {
        default void afterStep() {}

        default void onProcessEnded() {}

        default void onPowerCut() {}
    }

    private final List<Observer> observers = new ArrayList<>();
    private final Simulation simulation;
    private final String name;
    private final SimulatedDisk disk;
    private final Clock clock;
    private final Ports ports;
    private SimulatedWorld process; // Null while none is running.
    private Consumer<RuntimeException> failureHandler; // Null while any failure is the test's.
    private boolean powered = true;

    Machine(Simulation simulation, String name) {
        this.simulation = simulation;
        this.name = name;
        this.disk = new SimulatedDisk(simulation, this);
        this.clock = new Clock(simulation);
        this.ports = new Ports(simulation, this);
    }

    /** Starts a process, turning the power on if need be. */
    public SimulatedWorld boot() {
        check(process == null, "a machine runs one process at a time", name);
        tell("boots");
        powered = true;
        simulation.network().onPowerRestored();
        process = new SimulatedWorld(simulation, this);
        return process;
    }

    /** Ends the process, as {@code kill -9} does. The page cache stays, and peers hear of it at once. */
    public void kill() {
        if (process == null) return;
        tell("is killed");
        endProcess();
    }

    /** Loses or tears whatever was not flushed. Peers hear nothing until the next {@link #boot}. */
    public void powerCut() {
        tell("loses power");
        powered = false;
        if (process != null) endProcess();
        disk.losePower();
        observers.forEach(Observer::onPowerCut);
    }

    private void endProcess() {
        process.end();
        ports.onProcessEnded();
        process = null;
        observers.forEach(Observer::onProcessEnded);
    }

    public void observe(Observer observer) {
        observers.add(observer);
    }

    void afterStep() {
        for (int i = 0; i < observers.size(); i++) observers.get(i).afterStep();
    }

    /** Freezes the process, as SIGSTOP does. Its clock runs on, and its kernel still takes connections and bytes. */
    public void pause() {
        if (process == null) return;
        tell("is paused");
        process.setPaused(true);
    }

    /** Keeps some of the process's threads off the processor while the others run, as a busy machine does. */
    public void starveSomeThreads(long durationMs) {
        if (process == null) return;
        tell("has some threads starved for " + durationMs + " ms");
        process.starveSomeThreads(durationMs);
    }

    public void resume() {
        if (process == null || !process.isPaused()) return;
        tell("resumes");
        process.setPaused(false);
    }

    /** Kills the process, and leaves the disk empty. */
    public void wipeDisk() {
        kill();
        tell("has its disk wiped");
        disk.wipe();
    }

    /** From now on the clock gains this fraction: 0.01 runs one percent fast, and -0.01 as slow. */
    public void driftClock(double gain) {
        tell("has its clock drift by " + gain);
        clock.drift(gain);
        if (process != null) process.wakeAll(); // Their timers now fall due at other moments.
    }

    public void jumpWallClock(long byMs) {
        tell("has its wall clock jump by " + byMs + " ms");
        clock.jumpWall(byMs);
    }

    /**
     * Lets a process stop itself, as a node does: a {@link Refusal} or {@link UncheckedIOException} that escapes a task
     * kills it, and is handed over. Anything else is a bug, and still fails the test.
     */
    public void onFailure(Consumer<RuntimeException> handler) {
        failureHandler = handler;
    }

    void fail(RuntimeException failure) {
        tell("fails with " + failure);
        boolean orderly = failure instanceof Refusal || failure instanceof UncheckedIOException;
        if (failureHandler == null || !orderly) throw failure;
        kill();
        failureHandler.accept(failure);
    }

    /** How far its wall clock is ahead of the true time. */
    public long wallErrorMs() {
        return clock.wallErrorMs();
    }

    public String name() {
        return name;
    }

    public SimulatedDisk disk() {
        return disk;
    }

    public boolean isRunning() {
        return process != null;
    }

    public boolean isPowered() {
        return powered;
    }

    Ports ports() {
        return ports;
    }

    Clock clock() {
        return clock;
    }

    void tell(String what) {
        simulation.story().tell(name, "* " + what);
    }

    @Override
    public String toString() {
        return name;
    }
}
