package spool.simulator;

/** Does a piece of work a little while after each wake-up, unless it is still waiting for a flush. */
final class SimulatedThread {
    private static final long TYPICAL_WAKE_UP_US = 25;

    private final SimulatedWorld world;
    private final Simulation simulation;
    private final Runnable work;
    private final Runnable step = this::step;
    private long busyUntilUs;
    private boolean woken;

    SimulatedThread(SimulatedWorld world, Runnable work) {
        this.world = world;
        this.simulation = world.simulation();
        this.work = work;
    }

    void wake() {
        if (woken) return;
        woken = true;
        simulation.at(freeAtUs() + simulation.delayUs(TYPICAL_WAKE_UP_US), step);
    }

    boolean isWoken() {
        return woken;
    }

    long freeAtUs() {
        return Math.max(busyUntilUs, simulation.nowUs());
    }

    void blockUntil(long atUs) {
        busyUntilUs = Math.max(busyUntilUs, atUs);
    }

    /** What a thread does after a flush must wait until that flush is over, and is lost if the process dies first. */
    void whenFree(Runnable action) {
        simulation.at(freeAtUs(), () -> {
            if (world.isAlive()) action.run();
        });
    }

    boolean isBlocked() {
        return busyUntilUs > simulation.nowUs();
    }

    private void step() {
        woken = false;
        if (!world.isAlive() || world.isPaused()) return;
        // At the very instant that a flush ends, what was posted after it may not have been delivered yet.
        if (busyUntilUs >= simulation.nowUs()) {
            wake();
            return;
        }
        simulation.setRunning(this);
        try {
            world.run(work);
        } finally {
            simulation.setRunning(null);
        }
        world.machine().afterStep();
    }
}
