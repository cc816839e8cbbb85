package spool.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import spool.harness.Await;
import spool.harness.Child;
import spool.harness.Command;

class HarnessTest {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void commandGetsItsInputAndReportsHowItEnded() {
        var result = Command.of("sh", "-c", "cat; echo oops >&2; exit 3")
                .stdin("grüße\n")
                .run();

        assertThat(result.lines()).containsExactly("grüße");
        assertThat(result.stderr()).isEqualTo("oops\n");
        assertThat(result.exitCode()).isEqualTo(3);
        assertThatThrownBy(result::orThrow).hasMessageContaining("oops");
    }

    @Test
    void commandPastItsDeadlineFails() {
        var command = Command.of("sleep", "60").timeout(Duration.ofMillis(50));

        assertThatThrownBy(command::run).hasMessageContaining("sleep 60").hasMessageContaining("50 ms");
    }

    @Test
    void childDiesWithAJvmThatIsKilled(@TempDir Path temporary) {
        var command = Command.java("-Djava.io.tmpdir=" + temporary)
                .with("-cp", System.getProperty("java.class.path"), Parent.class.getName());
        try (Child parent = command.start()) {
            parent.await("it names its child", PATIENCE, () -> parent.stdout().endsWith("\n"));
            var child =
                    ProcessHandle.of(Long.parseLong(parent.stdout().strip())).orElseThrow();
            assertThat(child.info().command()).isPresent();

            parent.signal("KILL");

            // An orphan that nobody reaps stays "alive", but it has no command any more.
            Await.until(
                    "the child is dead", PATIENCE, () -> child.info().command().isEmpty());
        }
    }

    static final class Parent {
        public static void main(String[] args) {
            Child child = Command.of("sleep", "60").start();
            System.out.println(child.pid());
            child.awaitExit(PATIENCE);
        }
    }
}
