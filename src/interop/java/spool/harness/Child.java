package spool.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running program. Its input and output are files, so it never blocks on a pipe that nobody reads. */
public final class Child implements AutoCloseable {
    private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

    /** Reads a pipe from this JVM. A line dismisses it; the pipe's end means that the JVM died, perhaps by SIGKILL. */
    private static final String WATCHDOG = "trap '' HUP INT TERM; read -r dismissed || kill -KILL \"$0\"";

    private final Path directory = Scratch.newDirectory("child");
    private final Path stdout = directory.resolve("stdout");
    private final Path stderr = directory.resolve("stderr");
    private final String command;
    private final Process process;

    Child(ProcessBuilder builder, byte[] stdin) throws IOException {
        command = String.join(" ", builder.command());
        process = builder.redirectInput(
                        Files.write(directory.resolve("stdin"), stdin).toFile())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile())
                .start();
        RUNNING.add(process);
        Process watchdog = new ProcessBuilder("sh", "-c", WATCHDOG, Long.toString(process.pid()))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
        process.onExit().thenRun(() -> dismiss(watchdog));
    }

    private void dismiss(Process watchdog) {
        RUNNING.remove(process);
        try (OutputStream pipe = watchdog.getOutputStream()) {
            pipe.write('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** User and system time so far, over all threads, in the kernel's ticks of 10 ms. */
    public Duration cpuTime() {
        return process.info().totalCpuDuration().orElseThrow(() -> failure("is not running"));
    }

    public long residentBytes() {
        String status = read(Path.of("/proc", Long.toString(pid()), "status"));
        Matcher resident = Pattern.compile("VmRSS:\\s*(\\d+) kB").matcher(status);
        if (!resident.find()) throw failure("is not running");
        return Long.parseLong(resident.group(1)) * 1024;
    }

    public String stdout() {
        return read(stdout);
    }

    public String stderr() {
        return read(stderr);
    }

    /** Standard output, then standard error. */
    public String output() {
        return stdout() + stderr();
    }

    /** Sends a signal by its name, such as {@code TERM}, {@code INT}, {@code STOP} or {@code CONT}. */
    public void signal(String name) {
        if (!isAlive()) throw failure("is not running");
        Command.of("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid()))
                .run()
                .orThrow();
    }

    /** Waits for something that the program should bring about, and gives up at once if the program ends first. */
    public void await(String what, Duration timeout, BooleanSupplier condition) {
        try {
            Await.until(what, timeout, () -> {
                boolean wasAlive = isAlive();
                if (condition.getAsBoolean()) return true;
                if (wasAlive) return false;
                throw new IllegalStateException("Exit code " + process.exitValue() + " while waiting until " + what);
            });
        } catch (IllegalStateException e) {
            throw failure("failed. " + e.getMessage());
        }
    }

    public Command.Result awaitExit(Duration timeout) {
        await("it exits", timeout, () -> !isAlive());
        byte[] written = Io.unchecked(() -> Files.readAllBytes(stdout));
        return new Command.Result(command, process.exitValue(), written, stderr());
    }

    /** SIGKILL, for the program and whatever it started. Returns once the program is gone. */
    public void kill() {
        kill(process);
    }

    private static void kill(Process process) {
        if (!process.isAlive()) return;
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    static void killAll() {
        RUNNING.forEach(Child::kill);
    }

    /** Kills the program if it still runs, and discards its output. */
    @Override
    public void close() {
        kill();
        Scratch.delete(directory);
    }

    private IllegalStateException failure(String problem) {
        return new IllegalStateException(command + " " + problem + "\n" + output());
    }

    private static String read(Path file) {
        return new String(Io.unchecked(() -> Files.readAllBytes(file)), UTF_8);
    }
}
