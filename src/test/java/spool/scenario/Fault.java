package spool.scenario;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import spool.simulator.Machine;
import spool.simulator.Network;
import spool.simulator.SimulatedDisk;

/** What can befall a node in a random run. {@link Faults} decides when, and starts again whatever has stopped. */
public enum Fault {
    CRASH((faults, node) -> node.machine().kill()),
    POWER_CUT((faults, node) -> node.machine().powerCut()),
    POWER_CUT_WHILE_WRITING(
            (faults, node) -> node.disk().cutPowerAtOperation(faults.random().nextInt(1, 30))),
    POWER_CUT_OF_ALL((faults, node) ->
            faults.cluster().nodes().forEach(each -> each.machine().powerCut())),
    CLEAN_RESTART((faults, node) -> node.stop()),
    /** Only where the other nodes are sure to have all that was committed. */
    WIPED_DISK(Faults::wipeIfSurvivable),
    PAUSE((faults, node) -> {
        node.machine().pause();
        faults.later(node.machine()::resume);
    }),
    STARVED_THREADS((faults, node) -> node.machine().starveSomeThreads(faults.durationMs())),
    /** From the other nodes. Clients still reach it. */
    ISOLATION((faults, node) -> split(faults, List.of(node))),
    PARTITION((faults, node) -> split(faults, List.of(node, faults.anyNode()))),
    /** To or from one machine, which may be the clients'. */
    ONE_WAY_CUT((faults, node) -> {
        Machine other = faults.anyMachineBut(node.machine());
        boolean isOutward = faults.random().nextBoolean();
        network(faults).cutOneWay(isOutward ? node.machine() : other, isOutward ? other : node.machine());
        faults.later(() -> network(faults).heal(node.machine(), other));
    }),
    RESET((faults, node) -> network(faults).reset(node.machine(), faults.anyMachineBut(node.machine()))),
    SLOW_NETWORK((faults, node) -> {
        network(faults).setDelayUs(faults.random().nextInt(1000, 30_000));
        faults.later(() -> network(faults).setDelayUs(Network.USUAL_DELAY_US));
    }),
    SLOW_DISK((faults, node) -> {
        node.disk().setFlushLatencyUs(faults.random().nextInt(5000, 100_000));
        faults.later(() -> node.disk().setFlushLatencyUs(SimulatedDisk.USUAL_FLUSH_US));
    }),
    STALLED_DISK((faults, node) -> node.disk().stall(faults.durationMs())),
    FULL_DISK(DiskFaults::fill),
    FAILING_DISK(DiskFaults::fail),
    COLD_CACHE(DiskFaults::evict),
    MOVED_LOGS(DiskFaults::moveLogs),
    /** Like the next, only where a wiped disk would be survivable. */
    LOST_DIRECTORY(DiskFaults::loseDirectory),
    FLIPPED_BIT(DiskFaults::flipBit),
    CLOCK_JUMP((faults, node) -> {
        long byMs = faults.random().nextLong(-600_000, 600_000);
        // A broker that is an hour behind its clients is right to refuse their records as being from the future.
        boolean isTooFarBehind = node.machine().wallErrorMs() + byMs < -3_000_000;
        node.machine().jumpWallClock(isTooFarBehind ? -byMs : byMs);
    }),
    CLOCK_DRIFT((faults, node) -> {
        node.machine().driftClock(faults.random().nextInt(-50, 100) / 100.0);
        faults.later(() -> node.machine().driftClock(0));
    });

    private final BiConsumer<Faults, SimulatedNode> action;

    Fault(BiConsumer<Faults, SimulatedNode> action) {
        this.action = action;
    }

    void strike(Faults faults, SimulatedNode node) {
        action.accept(faults, node);
    }

    private static void split(Faults faults, List<SimulatedNode> side) {
        List<SimulatedNode> others = faults.cluster().nodes().stream()
                .filter(node -> !side.contains(node))
                .toList();
        Consumer<BiConsumer<Machine, Machine>> acrossTheSplit =
                action -> side.forEach(one -> others.forEach(other -> action.accept(one.machine(), other.machine())));
        acrossTheSplit.accept(network(faults)::cut);
        faults.later(() -> acrossTheSplit.accept(network(faults)::heal));
    }

    private static Network network(Faults faults) {
        return faults.cluster().simulation().network();
    }
}
