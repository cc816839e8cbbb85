package spool.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.runtime.Disk;
import spool.runtime.Refusal;
import spool.simulator.Simulation;

class DataDirectoryTest {
    private static final Path DATA = Path.of("/data");

    private final Disk disk = Simulation.withSeed(1).machine("node").disk().files();

    @ParameterizedTest
    @CsvSource({
        "meta.properties, version=1;node.id=1;cluster.id=abc, was not made by Spool",
        "meta.properties, spool.format.version=99;node.id=1, has format version 99",
        "meta.properties, spool.format.version=0;node.id=2, belongs to node 2",
        "meta.properties, spool.format.version=0;node.id=1;directory.id=x, no valid directory.id",
        "partitions.checkpoint, x, but no meta.properties"
    })
    void aDirectoryThatIsNotThisNodesIsRefusedAndLeftUntouched(String file, String lines, String reason) {
        disk.createDirectories(DATA);
        disk.writeAll(DATA.resolve(file), lines.replace(';', '\n').getBytes(UTF_8));

        assertThatThrownBy(() -> DataDirectory.open(disk, DATA, 1, new SplittableRandom(1)))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(reason);
        assertThat(disk.list(DATA)).containsExactly(file);
    }

    @Test
    void aDirectoryStaysWithItsFirstCluster() {
        DataDirectory directory = DataDirectory.open(disk, DATA, 1, new SplittableRandom(1));
        directory.bindTo("first");

        assertThatThrownBy(() -> directory.bindTo("second"))
                .hasMessage("/data belongs to cluster first, but this is cluster second");
    }
}
