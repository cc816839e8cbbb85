package spool.runtime;

/** A task that runs at the end of any turn in which it was asked for, however many times that was. */
public final class OncePerTurn {
    private final Loop loop;
    private final Runnable run;
    private boolean requested;

    public OncePerTurn(Loop loop, Runnable task) {
        this.loop = loop;
        this.run = new Runnable() {
            @Override
            public void run() {
                requested = false;
                task.run();
            }
        };
    }

    public void request() {
        if (requested) return;
        requested = true;
        loop.defer(run);
    }
}
