package spool.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import spool.runtime.Disk;
import spool.runtime.Loop;

class PowerCutTest {
    private static final Path ROOT = Path.of("/");
    private static final Path FILE = Path.of("/file");
    private static final int SEEDS = 200;

    @Test
    void flushedBytesSurviveWhileTheRestIsLostKeptOrTornBySector() {
        var outcomes = new TreeSet<String>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Machine machine = Simulation.withSeed(seed).machine("a");
            Disk disk = machine.boot().disk();
            disk.replace(FILE, filled(700, 'a'));
            disk.open(FILE).write(700, ByteBuffer.wrap(filled(836, 'b')));
            machine.powerCut();

            String text = contents(machine);
            assertThat(text).matches("a{700}(b{324}|\0{324})(b{0,512}|\0{0,512})|a{700}(b{0,324}|\0{0,324})");
            outcomes.add(text.replaceAll("(.)\\1+", "$1").replace('\0', '0'));
        }
        assertThat(outcomes).containsExactly("a", "a0", "a0b", "ab", "ab0");
    }

    @Test
    void flushingAFileDoesNotSaveItsNameOrItsDirectory() {
        Machine machine = Simulation.withSeed(1).machine("a");
        machine.disk().setLoss(Loss.LOSE_ALL);
        Disk disk = machine.boot().disk();
        disk.create(FILE).flush();
        disk.createDirectory(Path.of("/directory"));
        disk.replace(Path.of("/directory/file"), filled(1, 'a'));
        machine.powerCut();
        assertThat(machine.disk().files().list(ROOT)).isEmpty();
    }

    @Test
    void unflushedNamesAndTruncationsEachHaveTheirOwnLuck() {
        var outcomes = new TreeSet<String>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Machine machine = Simulation.withSeed(seed).machine("a");
            Disk disk = machine.boot().disk();
            for (String name : List.of("/file", "/old", "/doomed")) disk.replace(Path.of(name), filled(2, 'a'));
            disk.open(FILE).truncate(1);
            disk.rename(Path.of("/old"), Path.of("/new"));
            disk.delete(Path.of("/doomed"));
            disk.create(Path.of("/fresh"));
            machine.powerCut();
            outcomes.add(contents(machine) + machine.disk().files().list(ROOT));
        }
        assertThat(outcomes).hasSize(16).allMatch(outcome -> outcome.contains("old") != outcome.contains("new"));
    }

    @Test
    void aKillKeepsThePageCacheButDoesNotFlushIt() {
        Machine machine = Simulation.withSeed(1).machine("a");
        machine.disk().setLoss(Loss.LOSE_ALL);
        Disk disk = machine.boot().disk();
        disk.replace(FILE, filled(1, 'a'));
        disk.open(FILE).write(1, ByteBuffer.wrap(filled(1, 'b')));
        assertThat(disk.tryLock(FILE)).isTrue();

        machine.kill();
        assertThat(contents(machine)).isEqualTo("ab");
        assertThat(machine.boot().disk().tryLock(FILE)).isTrue();
        machine.powerCut();
        assertThat(contents(machine)).isEqualTo("a");
    }

    @Test
    void aReplacementIsAtomicWhicheverOperationThePowerFailsAt() {
        var outcomes = new TreeSet<String>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Simulation simulation = Simulation.withSeed(seed);
            Machine machine = simulation.machine("a");
            SimulatedWorld world = machine.boot();
            world.disk().replace(FILE, filled(2, 'a'));
            machine.disk().cutPowerAtOperation(1 + seed % 5);
            world.startPool("disk", 1).execute(() -> world.disk().replace(FILE, filled(3, 'b')));
            simulation.runUntil("the power fails", () -> !machine.isPowered());
            outcomes.add(contents(machine));
        }
        assertThat(outcomes).containsExactly("aa", "bbb");
    }

    @Test
    void aNameNeverOutrunsTheFlushThatCameBeforeItEvenAcrossAKill() {
        Simulation simulation = Simulation.withSeed(1);
        Machine machine = simulation.machine("a");
        machine.disk().setLoss(Loss.LOSE_ALL);
        machine.disk().stall(1000);
        SimulatedWorld world = machine.boot();
        world.startPool("disk", 1).execute(() -> world.disk().replace(FILE, filled(3, 'b')));
        simulation.runFor(10);
        machine.kill();
        machine.boot().disk().flushDirectory(ROOT);
        machine.powerCut();
        assertThat(contents(machine)).isEqualTo("bbb");
    }

    @Test
    void whatIsPostedAfterAFlushArrivesOnlyOnceThatFlushIsSafe() {
        assertThat(racePowerCuts(false)).containsExactly("acknowledged bbb", "unacknowledged aa", "unacknowledged bbb");
    }

    @Test
    void anAcknowledgementPostedBeforeItsFlushIsCaught() {
        assertThat(racePowerCuts(true)).contains("acknowledged aa");
    }

    private static Set<String> racePowerCuts(boolean acknowledgeFirst) {
        var outcomes = new TreeSet<String>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Simulation simulation = Simulation.withSeed(seed);
            Machine machine = simulation.machine("a");
            SimulatedWorld world = machine.boot();
            world.disk().replace(FILE, filled(2, 'a'));
            Loop loop = world.startLoop("worker");
            var acknowledged = new AtomicBoolean();
            world.startPool("disk", 1).execute(() -> {
                if (acknowledgeFirst) loop.execute(() -> acknowledged.set(true));
                world.disk().replace(FILE, filled(3, 'b'));
                loop.execute(() -> acknowledged.set(true));
            });
            // A loop that takes turns of its own must not come upon the post early.
            for (int us = 0; us < 2000; us += 100) simulation.afterUs(us, () -> loop.execute(() -> {}));
            simulation.afterUs(simulation.random().nextLong(2000), machine::powerCut);
            simulation.runFor(50);
            outcomes.add((acknowledged.get() ? "acknowledged " : "unacknowledged ") + contents(machine));
        }
        return outcomes;
    }

    static String contents(Machine machine) {
        return new String(machine.disk().files().readAll(FILE), UTF_8);
    }

    static byte[] filled(int sizeBytes, char letter) {
        return String.valueOf(letter).repeat(sizeBytes).getBytes(UTF_8);
    }
}
