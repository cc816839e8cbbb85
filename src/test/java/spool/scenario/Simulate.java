package spool.scenario;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** {@code make simulate}: tells the story of one seed, or tries a range of them and names those that fail. */
public final class Simulate {
    private static final int MAX_FAILURES = 10;

    private Simulate() {}

    /** @param arguments a workload's name, and a seed or a range such as {@code 1-500} */
    public static void main(String[] arguments) {
        String[] bounds = arguments[1].split("-");
        long first = Long.parseLong(bounds[0]);
        if (bounds.length == 1) {
            replay(arguments[0], first);
        } else if (!campaign(arguments[0], first, Long.parseLong(bounds[1]))) {
            System.exit(1);
        }
    }

    private static void replay(String workload, long seed) {
        var run = new Run(seed, Workloads.named(workload));
        run.story().trace(System.out::println);
        try {
            run.perform();
        } catch (AssertionError e) {
            System.out.println(headline(e));
            if (e.getCause() != null) e.getCause().printStackTrace(System.out);
            System.exit(1);
        }
    }

    private static boolean campaign(String workload, long first, long last) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int failures = 0;
        long seed = first;
        for (; seed <= last && failures < MAX_FAILURES; seed++) {
            var run = new Run(seed, Workloads.named(workload));
            try {
                run.perform();
            } catch (AssertionError | RuntimeException e) {
                failures++;
                System.out.println("SEED=" + seed + " " + headline(e));
            }
        }
        System.out.printf(
                "%s: %d of the seeds %d to %d failed. A seed took %d ms of CPU.%n",
                workload,
                failures,
                first,
                seed - 1,
                threads.getCurrentThreadCpuTime() / 1_000_000 / Math.max(1, seed - first));
        return failures == 0;
    }

    private static String headline(Throwable failure) {
        return String.valueOf(failure.getMessage()).strip().lines().findFirst().orElse(failure.toString());
    }
}
