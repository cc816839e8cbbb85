package spool.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static spool.tools.Scripts.assertRefused;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import spool.harness.Checkout;
import spool.harness.Command;
import spool.harness.Ports;

class LauncherTest {
    @Test
    void scriptRunsThroughLinksAndSpacesFromAnywhere(@TempDir Path directory) throws IOException {
        Path home = Files.createSymbolicLink(directory.resolve("my spool"), Checkout.root());
        Path bin = Files.createDirectory(directory.resolve("my bin"));
        Path link = Files.createSymbolicLink(
                bin.resolve("topics"), bin.relativize(home.resolve("scripts/kafka-topics.sh")));
        assertThat(Command.of(link.toString(), "--version")
                        .in(directory)
                        .run()
                        .orThrow()
                        .lines())
                .isEqualTo(Files.readAllLines(home.resolve("src/main/resources/spool/version.txt")));
    }

    @Test
    void wrongJavaHomeIsNamed(@TempDir Path directory) {
        assertRefused(Scripts.of("topics", "--version").env("JAVA_HOME", directory.toString()), "JAVA_HOME");
    }

    @Test
    void brokerThatIsNotThereIsNamedPromptly() {
        String address = Ports.HOST + ":" + Ports.free();
        var command = Scripts.of("console-producer", "--bootstrap-server", address, "--topic", "orders");
        assertRefused(command.timeout(Duration.ofSeconds(15)), address, "refused");
    }

    @Test
    void fileWhoseNameIsNotAsciiOpensInTheCLocale(@TempDir Path directory) {
        String script =
                "d=$(printf 'caf\\303\\251'); mkdir $d; echo torn > $d/7.log; \"$0\" --files $d/7.log; rm -r $d";
        var command = Command.of("sh", "-c", script, Scripts.path("dump-log").toString());
        assertThat(command.in(directory).env("LC_ALL", "C").run().lines())
                .containsExactly(
                        "Dumping café/7.log", "Log starting offset: 7", "Found 5 invalid bytes at the end of 7.log");
    }
}
