package spool.simulator;

import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import spool.runtime.SeamContract;
import spool.runtime.World;

class SimulatedSeamsTest extends SeamContract {
    private final Simulation simulation = Simulation.withSeed(1);
    private final World world = simulation.machine("a").boot();

    @Override
    protected World world() {
        return world;
    }

    @Override
    protected Path directory() {
        return Path.of("/");
    }

    @Override
    protected void await(String what, BooleanSupplier condition) {
        simulation.runUntil(what, condition);
    }
}
