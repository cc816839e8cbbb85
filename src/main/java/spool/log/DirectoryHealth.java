package spool.log;

import java.io.UncheckedIOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import spool.runtime.GuardedDisk;
import spool.runtime.Loop;
import spool.runtime.Timer;

/**
 * Whether a directory still works, and the means by which its failure stays its own. Any thread may call it.
 *
 * <p>After its first failure a directory is as if unplugged. Changes are dropped, so a worker that serves other
 * directories too sees no exception. Flushes fail and the directory's own threads run nothing more, so nothing is
 * called durable again. It stays so until the next start, whose recovery trusts only what was flushed before.
 */
public final class DirectoryHealth implements GuardedDisk.Guard {
    private final List<Consumer<UncheckedIOException>> listeners = new CopyOnWriteArrayList<>();
    private volatile UncheckedIOException failure;
    private volatile boolean isStalled;
    private volatile boolean hasFlushed;

    /** Called once, on the thread that found the failure. With no listener, the failure is thrown there. */
    public void onFailure(Consumer<UncheckedIOException> listener) {
        listeners.add(listener);
    }

    public boolean hasFailed() {
        return failure != null;
    }

    /** Null if it has not failed. */
    public UncheckedIOException failure() {
        return failure;
    }

    /** Whether a flush has been under way for too long. Unlike a failure, that can pass. */
    public boolean isStalled() {
        return isStalled;
    }

    void setStalled(boolean isNowStalled) {
        isStalled = isNowStalled;
    }

    /** Whether a flush has begun since this was last asked. */
    boolean takeActivity() {
        if (!hasFlushed) return false;
        hasFlushed = false;
        return true;
    }

    void fail(UncheckedIOException cause) {
        synchronized (this) {
            if (hasFailed()) return;
            failure = cause;
        }
        if (listeners.isEmpty()) throw cause;
        listeners.forEach(listener -> listener.accept(cause));
    }

    /** Runs work that is only about this directory, unless it has failed. */
    public void run(Runnable work) {
        try {
            if (!hasFailed()) work.run();
        } catch (UncheckedIOException e) {
            fail(e);
        }
    }

    @Override
    public void change(Path path, long sizeBytes, Runnable change) {
        try {
            if (!hasFailed()) change.run();
        } catch (UncheckedIOException e) {
            // A log that was deleted meanwhile is no fault of the disk's, and compaction cleans up after itself.
            if (e.getCause() instanceof ClosedChannelException || LogFiles.isStaged(path)) throw e;
            fail(e);
        }
    }

    @Override
    public void beforeFlush() {
        if (hasFailed()) throw failure;
        hasFlushed = true;
    }

    Executor guard(Executor threads) {
        return task -> threads.execute(() -> run(task));
    }

    Loop guard(Loop loop) {
        return new Loop() {
            @Override
            public void execute(Runnable task) {
                loop.execute(() -> run(task));
            }

            @Override
            public void defer(Runnable task) {
                loop.defer(() -> run(task));
            }

            @Override
            public Timer schedule(long delayMs, Runnable task) {
                return loop.schedule(delayMs, () -> run(task));
            }

            @Override
            public long nowMs() {
                return loop.nowMs();
            }

            @Override
            public long wallMs() {
                return loop.wallMs();
            }
        };
    }
}
