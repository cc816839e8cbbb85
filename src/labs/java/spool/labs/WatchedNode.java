package spool.labs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import spool.config.BrokerConfig;
import spool.runtime.real.RealWorld;
import spool.server.Node;

/** A real node with one worker, in a temporary directory and under a {@link Spy}. */
final class WatchedNode implements AutoCloseable {
    private final Path directory = Files.createTempDirectory("spool-lab");
    private final RealWorld world = Clients.newWorld();
    private final Node node;

    WatchedNode(Spy spy) throws IOException {
        var settings = Map.of(
                "listeners",
                "PLAINTEXT://127.0.0.1:0",
                "log.dirs",
                directory.toString(),
                "num.io.threads",
                "1",
                // Then no write gathers in memory, as it otherwise does if it happens to come soon after another.
                "log.dir.reserve.bytes",
                "0");
        var ready = new CompletableFuture<Void>();
        node = Node.start(spy.on(world), new BrokerConfig(settings), () -> ready.complete(null));
        ready.orTimeout(1, TimeUnit.MINUTES).join();
    }

    Clients connectAs(String clientId) {
        return new Clients(node.address().toString(), clientId);
    }

    /** Each thread's name heads the steps that it took. */
    static void print(List<Spy.Step> steps, Transcript out, Function<Spy.Step, String> margin) {
        String thread = "";
        for (Spy.Step step : steps) {
            if (!step.thread().equals(thread)) out.line(step.thread());
            thread = step.thread();
            out.line("%s  %-15s %s", margin.apply(step), step.caller(), step.what());
        }
    }

    @Override
    public void close() throws IOException {
        world.close();
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(file);
        }
    }
}
