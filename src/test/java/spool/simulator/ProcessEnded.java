package spool.simulator;

/** Unwinds code whose process is dead. It is an {@link Error}, so that no handler of I/O failures takes it. */
public final class ProcessEnded extends Error {
    private static final long serialVersionUID = 1L;

    ProcessEnded() {
        super("The process has ended. Call into it from one of its tasks, or through SimulatedWorld.run.");
    }
}
