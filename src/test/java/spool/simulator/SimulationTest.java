package spool.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import spool.runtime.Address;
import spool.runtime.Loop;
import spool.runtime.Peer;
import spool.runtime.Refusal;
import spool.runtime.SeamContract;

class SimulationTest {
    private final Simulation simulation = Simulation.withSeed(42);
    private final Machine machine = simulation.machine("a");
    private final Loop loop = machine.boot().startLoop("loop");

    @Test
    void aSeedGivesOneStoryAndAnotherSeedAnother() throws IOException {
        assertThat(storyOf(1)).isEqualTo(storyOf(1)).isNotEqualTo(storyOf(2));
    }

    private static String storyOf(long seed) throws IOException {
        Simulation run = Simulation.withSeed(seed);
        SimulatedWorld a = run.machine("a").boot();
        var address = new Address("a", 1);
        Peer server = Peer.accepting(a.startReactor("reactor"), a.bind(address, SeamContract.SYSTEM_BUFFERS));
        Peer client = Peer.connecting(run.machine("b").boot().startReactor("reactor"), address);
        run.runUntil("it connects", () -> client.socket() != null);
        client.send(new byte[500_000]);
        Executor pool = a.startPool("disk", 3);
        for (int i = 0; i < 20; i++) {
            Path path = Path.of("/" + i);
            pool.execute(() -> {
                a.disk().replace(path, new byte[2000]);
                a.logger().log(Level.INFO, "saves " + path + " with " + server.receivedBytes() + " bytes read");
            });
        }
        run.after(3, a.machine()::powerCut);
        run.runFor(10);
        return run.story() + "\n" + a.machine().disk().files().list(Path.of("/"));
    }

    @Test
    void aVainWaitNamesTheSeedAndTellsTheStory() {
        assertThatThrownBy(() -> simulation.runUntil("pigs fly", () -> false))
                .hasMessageContainingAll("Seed 42", "until pigs fly", "boots");
    }

    @Test
    void anInvariantIsCheckedAfterEveryStep() {
        simulation.invariant("the power stays on", machine::isPowered);
        simulation.after(5, machine::powerCut);
        simulation.after(5, machine::boot);
        assertThatThrownBy(() -> simulation.runFor(10)).hasMessageContainingAll("Seed 42", "the power stays on");
    }

    @Test
    void anEscapingFailureFailsTheTest() {
        throwOnLoop(new Refusal("no"));
        assertThatThrownBy(() -> simulation.runFor(10))
                .hasMessageContaining("Seed 42")
                .hasRootCauseMessage("no");
    }

    @Test
    void aHandledRefusalKillsTheProcess() {
        var handled = new ArrayList<String>();
        machine.onFailure(failure -> handled.add(failure.getMessage()));
        throwOnLoop(new Refusal("first"));
        throwOnLoop(new Refusal("second"));
        simulation.runFor(10);
        assertThat(handled).containsExactly("first");
        assertThat(machine.isRunning()).isFalse();
    }

    @Test
    void aHandlerHidesNoBug() {
        machine.onFailure(failure -> {});
        throwOnLoop(new IllegalStateException("bug"));
        assertThatThrownBy(() -> simulation.runFor(10)).hasRootCauseMessage("bug");
    }

    @Test
    void timersFollowADriftingClockAndIgnoreTheWallClock() {
        var fired = new AtomicBoolean();
        long wallBeforeMs = loop.wallMs();
        loop.schedule(1000, () -> fired.set(true));
        simulation.after(500, () -> machine.driftClock(1));
        simulation.after(600, () -> machine.jumpWallClock(-60_000));
        simulation.runUntil("the timer fires", fired::get);
        assertThat(simulation.nowMs()).isBetween(749L, 751L);
        assertThat(loop.wallMs() - wallBeforeMs).isBetween(-59_000L, -58_997L);
    }

    @Test
    void aPausedProcessFiresItsTimersLate() {
        var fired = new AtomicBoolean();
        loop.schedule(10, () -> fired.set(true));
        simulation.after(5, machine::pause);
        simulation.after(300, machine::resume);
        simulation.runUntil("the timer fires", fired::get);
        assertThat(simulation.nowMs()).isEqualTo(300);
    }

    private void throwOnLoop(RuntimeException failure) {
        loop.execute(() -> {
            throw failure;
        });
    }
}
