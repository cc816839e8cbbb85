package spool.simulator;

import static spool.runtime.Invariants.check;

import spool.runtime.AbstractLoop;
import spool.runtime.Loop;
import spool.runtime.Timer;

/** The shipped {@link AbstractLoop}, behind a door that holds back each post until its sender's flushes are over. */
class SimulatedLoop implements Loop {
    private final Simulation simulation;
    private final Clock clock;
    private final SimulatedThread thread;
    private final Turns turns = new Turns();
    private final Runnable ring = this::ring;
    private long alarmUs = Simulation.NEVER;

    SimulatedLoop(SimulatedWorld world) {
        this.simulation = world.simulation();
        this.clock = world.machine().clock();
        this.thread = world.startThread(turns::turn);
        turns.readClock();
    }

    /** Reports what has happened outside, at the start of a turn. */
    void handleEvents() {}

    /** Looks ahead, at the end of a turn. */
    void afterTurn() {}

    final void wake() {
        thread.wake();
    }

    @Override
    public final void execute(Runnable task) {
        if (simulation.running() == thread) turns.execute(task);
        else simulation.afterFlushes(() -> turns.execute(task));
    }

    @Override
    public final void defer(Runnable task) {
        enter();
        turns.defer(task);
    }

    @Override
    public final Timer schedule(long delayMs, Runnable task) {
        enter();
        return turns.schedule(delayMs, task);
    }

    @Override
    public final long nowMs() {
        if (simulation.running() == null) turns.readClock();
        return turns.nowMs();
    }

    @Override
    public final long wallMs() {
        if (simulation.running() == null) turns.readClock();
        return turns.wallMs();
    }

    /** Between steps a test may act as if it were on this loop. Another thread that did so would be a data race. */
    final void enter() {
        SimulatedThread caller = simulation.running();
        if (caller == thread) return;
        check(caller == null, "other threads reach a loop only by posting to it");
        turns.readClock();
        wake();
    }

    private void setAlarm(long atUs) {
        if (atUs >= alarmUs) return;
        alarmUs = atUs;
        simulation.at(atUs, ring);
    }

    private void ring() {
        if (simulation.nowUs() < alarmUs) return;
        alarmUs = Simulation.NEVER;
        wake();
    }

    private final class Turns extends AbstractLoop {
        @Override
        protected void onPosted() {
            wake();
        }

        void readClock() {
            beginTurn(clock.monotonicMs(), clock.wallMs());
        }

        void turn() {
            readClock();
            handleEvents();
            runTasksAndTimers();
            runDeferred();
            afterTurn();
            if (hasPostedTasks()) wake();
            setAlarm(clock.whenUs(nextDeadlineMs()));
        }
    }
}
