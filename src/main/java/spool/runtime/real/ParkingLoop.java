package spool.runtime.real;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A loop with no sockets: a worker, or a log directory's committer. */
final class ParkingLoop extends ThreadLoop {
    @Override
    void sleep(long timeoutMs) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(timeoutMs));
    }

    @Override
    void interruptSleep(Thread sleeper) {
        LockSupport.unpark(sleeper);
    }
}
