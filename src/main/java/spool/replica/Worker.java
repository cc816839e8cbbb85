package spool.replica;

import java.util.ArrayList;
import java.util.List;
import spool.log.BatchValidator;
import spool.log.LogReader;
import spool.runtime.Loop;
import spool.runtime.World;

/** A request worker: a loop, and the buffers that only code on that loop may use. */
public record Worker(int index, Loop loop, BatchValidator validator, LogReader reader, FairTurns turns) {
    public static List<Worker> start(World world, int count) {
        var workers = new ArrayList<Worker>();
        for (int i = 0; i < count; i++) {
            Loop loop = world.startLoop("worker-" + i);
            var validator = new BatchValidator();
            workers.add(new Worker(i, loop, validator, new LogReader(), new FairTurns(loop, validator::expandedBytes)));
        }
        return List.copyOf(workers);
    }
}
