package spool.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import spool.log.DataDirectory;
import spool.protocol.Uuids;
import spool.runtime.real.RealDisk;

class StorageToolTest {
    private static final String ID = "5L6g3nShT-eMCtK--X86sw";
    private static final String THREE =
            "process.roles=controller\nlisteners=C://127.0.0.1:1\ncontroller.listener.names=C\n"
                    + "controller.quorum.bootstrap.servers=127.0.0.1:1,127.0.0.1:2,127.0.0.1:3\n";

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @TempDir
    Path directory;

    @Test
    void formatsOnceAndThenOnlyIfToldToIgnoreThat() throws IOException {
        assertThat(run("", "info")).isEqualTo(1);
        assertThat(run(
                        "",
                        "format --cluster-id=" + ID + " --release-version 4.4 --feature kraft.version=1 --standalone"))
                .isZero();
        String formatted = Files.readString(meta());

        assertThat(run("", "format -t " + ID)).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("is already formatted");
        assertThat(run("", "format -t " + ID + " --ignore-formatted")).isZero();
        assertThat(run("", "format -t another -g")).isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains(ID, "another");
        assertThat(meta()).hasContent(formatted);

        assertThat(run("", "info")).isZero();
        assertThat(out.toString(UTF_8))
                .contains("Found log directory:\n  " + meta().getParent(), "cluster.id=" + ID, "node.id=1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        -g | WITH_THE_LISTED
        -s | ALONE
        -N | NEVER
        -I 1@a:1:ID | ALONE
        -I 2@a:2:ID | NEVER
        -I 1@a:1:ID,2@a:2:ID,3@a:3:ID | WITH_THE_LISTED
        """)
    void flagsSayWhoFoundsButNeverGiveTheDirectoryItsId(String flags, DataDirectory.Founds founds) throws IOException {
        assertThat(run(THREE, "format -t cluster " + flags.replace("ID", ID))).isZero();
        try (var disk = new RealDisk()) {
            DataDirectory formatted =
                    DataDirectory.inspect(disk, meta().getParent(), 1).orElseThrow();
            assertThat(formatted.founds()).isEqualTo(founds);
            assertThat(formatted.isBound()).isFalse();
            assertThat(formatted.id()).isNotEqualTo(Uuids.parse(ID));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        fromat | There is no command 'fromat'
        format | --cluster-id is required
        format -t a\\b | takes an id
        format -t a -s -N | can't be used with
        format -t a -I 1@a:1 | takes id@host:port:directory
        format -t a -I 1@a:1:ID,2@a:2:ID | but the settings list
        format -t a -S SCRAM-SHA-256=[name=a]            | has no password
        """)
    void mistakeChangesNothing(String commandLine, String cause) throws IOException {
        assertThat(run(THREE, commandLine.replace("ID", ID))).isEqualTo(1);
        assertThat(err.toString(UTF_8)).hasLineCount(1).contains(cause);
        assertThat(meta().getParent()).doesNotExist();
    }

    @Test
    void kafkasDirectoryIsLeftAloneAndSoIsEveryOther() throws IOException {
        Files.createDirectories(meta().getParent());
        Files.writeString(meta(), "version=1\nnode.id=1\ncluster.id=" + ID);

        assertThat(run("metadata.log.dir=" + directory.resolve("metadata"), "format -g -t " + ID))
                .isEqualTo(1);
        assertThat(err.toString(UTF_8)).contains("Apache Kafka's");
        assertThat(meta().getParent().toFile().list()).containsExactly("meta.properties");
        assertThat(directory.resolve("metadata")).doesNotExist();
    }

    private Path meta() {
        return directory.resolve("data/meta.properties");
    }

    private int run(String settings, String commandLine) throws IOException {
        Path file = Files.writeString(
                directory.resolve("server.properties"), "log.dirs=" + meta().getParent() + "\n" + settings);
        var words = new ArrayList<>(List.of(commandLine.split(" ")));
        words.addAll(List.of("--config", file.toString()));
        out.reset();
        err.reset();
        return Tools.run(
                "kafka-storage",
                words,
                new Terminal(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8)));
    }
}
