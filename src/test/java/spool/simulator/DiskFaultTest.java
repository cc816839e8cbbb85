package spool.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static spool.simulator.PowerCutTest.contents;
import static spool.simulator.PowerCutTest.filled;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import spool.runtime.Disk;
import spool.runtime.DiskFile;

class DiskFaultTest {
    private static final Path FILE = Path.of("/file");

    private final Machine machine = Simulation.withSeed(1).machine("a");
    private final Disk disk = machine.boot().disk();
    private final DiskFile file = disk.open(FILE);

    @BeforeEach
    void storeTwoBytes() {
        disk.replace(FILE, filled(2, 'a'));
    }

    @Test
    void aFullDiskStoresWhatFits() {
        machine.disk().setCapacity(5);
        assertThat(disk.usableBytes(Path.of("/"))).isEqualTo(3);
        assertThatThrownBy(() -> append(4, 'b')).hasMessageContaining("No space left on device");
        assertThat(contents(machine)).isEqualTo("aabbb");
    }

    @Test
    void aWriteFailsOnceAndHalfWay() {
        machine.disk().failNextWrite(FILE::equals);
        assertThatThrownBy(() -> append(4, 'b')).isInstanceOf(UncheckedIOException.class);
        append(1, 'c');
        assertThat(contents(machine)).isEqualTo("aabbc");
    }

    @Test
    void retryingAFailedFlushSavesNothing() {
        append(2, 'b');
        machine.disk().failNextFlush(FILE::equals);
        assertThatThrownBy(file::flush).isInstanceOf(UncheckedIOException.class);
        append(1, 'c');
        file.flush();
        assertThat(contents(machine)).isEqualTo("aabbc");
        machine.powerCut();
        assertThat(contents(machine)).isEqualTo("aa\0\0c");
    }

    @Test
    void damageIsDurableAndAWipeLeavesNothing() {
        machine.disk().setLoss(Loss.LOSE_ALL);
        machine.disk().flipBit(FILE, 0);
        machine.disk().truncate(FILE, 1);
        machine.powerCut();
        assertThat(contents(machine)).isEqualTo("`");
        machine.wipeDisk();
        assertThat(machine.disk().files().list(Path.of("/"))).isEmpty();
    }

    @Test
    void aMappingFaultsPastTheEndOfAShrunkenFile() {
        ByteBuffer mapping = file.map(2);
        file.truncate(1);
        assertThat(mapping.get(0)).isEqualTo((byte) 'a');
        assertThatThrownBy(() -> mapping.get(1)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    private void append(int sizeBytes, char letter) {
        file.write(file.size(), ByteBuffer.wrap(filled(sizeBytes, letter)));
    }
}
