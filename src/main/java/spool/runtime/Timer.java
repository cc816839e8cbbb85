package spool.runtime;

/** A task that a loop will run later. */
public interface Timer {
    /** Stands where no timer is set, so that callers can cancel without asking. */
    Timer NONE = () -> {};

    /** Does nothing if the task has run. Call it on the loop that set the timer. */
    void cancel();
}
