package spool;

import java.io.UncheckedIOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import spool.config.BrokerConfig;
import spool.config.PropertiesFile;
import spool.config.Version;
import spool.runtime.Disk;
import spool.runtime.Refusal;
import spool.runtime.real.ConsoleLogger;
import spool.runtime.real.RealWorld;
import spool.server.Node;

/** {@code java -jar broker.jar [server.properties] [--override name=value]...} */
public final class Main {
    private static final String USAGE = "Usage: java -jar broker.jar [server.properties] [--override name=value]...";
    private static final int STOP_TIMEOUT_SECONDS = 120;

    private Main() {}

    public static void main(String[] args) {
        run(args, UnaryOperator.identity());
    }

    /** Runs a node until the process is told to stop. A benchmark can put something between it and the disk. */
    public static void run(String[] args, UnaryOperator<Disk> wrapDisk) {
        if (List.of(args).contains("--help")) {
            System.out.println(USAGE);
            return;
        }
        if (List.of(args).contains("--version")) {
            System.out.println(Version.text());
            return;
        }
        var logger = new ConsoleLogger(System.out, Level.INFO);
        var world = new RealWorld(logger, Main::fail, wrapDisk);
        try {
            Node node = Node.start(world, new BrokerConfig(settings(args, world.disk())), Main::shrinkHeap);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(node, world), "spool-shutdown"));
        } catch (Refusal | UncheckedIOException e) {
            fail(e);
        }
    }

    private static Map<String, String> settings(String[] args, Disk disk) {
        var rest = new ArrayDeque<>(List.of(args));
        var settings = new TreeMap<String, String>();
        if (!rest.isEmpty() && !rest.element().startsWith("--")) {
            settings.putAll(PropertiesFile.read(disk, Path.of(rest.remove())));
        }
        while (!rest.isEmpty()) {
            String flag = rest.remove();
            String pair = flag.startsWith("--override=")
                    ? flag.substring("--override=".length())
                    : flag.equals("--override") ? rest.poll() : null;
            int equals = pair == null ? -1 : pair.indexOf('=');
            if (equals <= 0) {
                throw new Refusal("Can't understand '" + Objects.requireNonNullElse(pair, flag) + "'. " + USAGE);
            }
            settings.put(
                    pair.substring(0, equals).strip(),
                    pair.substring(equals + 1).strip());
        }
        return settings;
    }

    /**
     * With no flags the JVM starts with a sixty-fourth of the machine's memory as heap, and fills it all with garbage
     * before collecting any. After one full collection of what is still a tiny heap, it grows only as the load asks.
     */
    private static void shrinkHeap() {
        System.gc();
    }

    private static void stop(Node node, RealWorld world) {
        var stopped = new CountDownLatch(1);
        node.stop(stopped::countDown);
        try {
            if (!stopped.await(STOP_TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
                fail(new Refusal("Gave up waiting for a clean stop"));
            }
        } catch (InterruptedException e) {
            fail(e);
        }
        world.close();
        world.logger().log(Level.INFO, "Stopped");
        Runtime.getRuntime().halt(0); // A stop that was asked for is a success, whichever signal asked.
    }

    /** Stops at once. The next start recovers, which is safer than trusting state that has just been shown wrong. */
    private static void fail(Throwable cause) {
        if (cause instanceof Refusal) System.err.println(ConsoleLogger.oneLine(cause.getMessage()));
        else if (cause instanceof UncheckedIOException) {
            System.err.println("The disk failed: " + ConsoleLogger.oneLine(cause.getMessage()));
        } else cause.printStackTrace();
        Runtime.getRuntime().halt(1);
    }
}
