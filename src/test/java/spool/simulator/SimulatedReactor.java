package spool.simulator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import spool.runtime.Address;
import spool.runtime.Reactor;
import spool.runtime.ServerSocket;
import spool.runtime.Socket;
import spool.runtime.World;

/** A loop that looks at its sockets in every turn, and takes another turn for as long as any is ready. */
final class SimulatedReactor extends SimulatedLoop implements Reactor {
    private static final int SCRATCH_BYTES = 256 * 1024;

    /** Steps never overlap, so all reactors can share one, and direct memory is too slow to get for every boot. */
    private static final ThreadLocal<ByteBuffer> SCRATCH =
            ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(SCRATCH_BYTES));

    interface Source {
        boolean isReady();

        /** Tells the owner whatever is ready, if anything is. */
        void report();

        boolean isClosed();
    }

    private final SimulatedWorld process;
    private final List<Source> sources = new ArrayList<>();

    SimulatedReactor(SimulatedWorld process) {
        super(process);
        this.process = process;
    }

    @Override
    public void accept(ServerSocket server, Consumer<Socket> onAccepted) {
        var simulated = (SimulatedServerSocket) server;
        simulated.acceptedBy(this, onAccepted);
        register(simulated);
    }

    @Override
    public void watch(Socket socket, Socket.Events events) {
        var simulated = (SimulatedSocket) socket;
        simulated.watchedBy(this, events);
        register(simulated);
    }

    @Override
    public World world() {
        return process;
    }

    private void register(Source source) {
        enter();
        if (source.isClosed()) throw new UncheckedIOException(new ClosedChannelException());
        sources.add(source);
    }

    @Override
    public void connect(Address address, Consumer<Socket> onConnected, Consumer<IOException> onFailed) {
        enter();
        Ports ports = process.machine().ports();
        process.simulation()
                .afterFlushes(() -> ports.connect(process, address, posting(onConnected), posting(onFailed)));
    }

    private <T> Consumer<T> posting(Consumer<T> callback) {
        return result -> execute(() -> callback.accept(result));
    }

    @Override
    public ByteBuffer scratch() {
        return SCRATCH.get().clear();
    }

    @Override
    void handleEvents() {
        int count = sources.size();
        if (count == 0) return;
        int first = process.simulation().random().nextInt(count);
        for (int i = 0; i < count; i++) sources.get((first + i) % count).report();
    }

    @Override
    void afterTurn() {
        for (int i = sources.size() - 1; i >= 0; i--) {
            Source source = sources.get(i);
            if (source.isClosed()) sources.remove(i);
            if (source.isReady()) wake();
        }
    }
}
