package spool.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A program to run: {@code Command.of("kcat", "-P", "-b", address, "-t", "orders").stdin("paid\n").run()}. */
public final class Command {
    private final ProcessBuilder builder;
    private byte[] stdin = {};
    private Duration timeout = Duration.ofSeconds(60);

    /** How a program ended and what it wrote. */
    public record Result(String command, int exitCode, byte[] stdoutBytes, String stderr) {
        public String stdout() {
            return new String(stdoutBytes, UTF_8);
        }

        public List<String> lines() {
            return stdout().lines().toList();
        }

        /** Returns this result if the exit code is zero, and throws with all the output otherwise. */
        public Result orThrow() {
            if (exitCode != 0) throw new IllegalStateException(toString());
            return this;
        }

        @Override
        public String toString() {
            return command + " exited with " + exitCode + "\n" + stdout() + stderr;
        }
    }

    private Command(String program) {
        builder = new ProcessBuilder(program);
    }

    public static Command of(String program, String... arguments) {
        return new Command(program).with(arguments);
    }

    /** The {@code java} that runs this JVM. */
    public static Command java(String... arguments) {
        return of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), arguments);
    }

    /** One of Apache Kafka's tools, such as {@code org.apache.kafka.tools.TopicCommand}, set to start quickly. */
    public static Command kafkaTool(String mainClass, String... arguments) {
        return java("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", Checkout.kafkaLib() + "/*", mainClass)
                .with(arguments);
    }

    /** Adds arguments. */
    public Command with(String... arguments) {
        return with(List.of(arguments));
    }

    public Command with(List<String> arguments) {
        builder.command().addAll(arguments);
        return this;
    }

    /** What the program reads before the end of its input; nothing by default. */
    public Command stdin(String text) {
        return stdin(text.getBytes(UTF_8));
    }

    public Command stdin(byte[] bytes) {
        stdin = bytes.clone();
        return this;
    }

    public Command in(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    public Command env(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /** How long {@link #run} waits; a minute by default. */
    public Command timeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs to the end. Past the timeout it kills the program and throws, with the output so far. */
    public Result run() {
        try (Child child = start()) {
            return child.awaitExit(timeout);
        }
    }

    /** Starts the program and leaves it running. */
    public Child start() {
        return Io.unchecked(() -> new Child(builder, stdin));
    }
}
