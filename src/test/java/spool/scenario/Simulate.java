package spool.scenario;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Locale;
import java.util.function.IntPredicate;

/** {@code make simulate}: tells the story of one seed, or tries a range of them and names those that fail. */
public final class Simulate {
    private static final int MAX_FAILURES = 10;

    private Simulate() {}

    /**
     * @param arguments a workload's name; a seed, or a range such as {@code 1-500} or {@code 1-}; and perhaps minutes
     */
    public static void main(String[] arguments) {
        String[] bounds = arguments[1].split("-", -1);
        long first = Long.parseLong(bounds[0]);
        if (bounds.length == 1) {
            replay(arguments[0], first);
            return;
        }
        long last = bounds[1].isEmpty() ? Long.MAX_VALUE : Long.parseLong(bounds[1]);
        IntPredicate goesOn = failures -> failures < MAX_FAILURES;
        if (arguments.length > 2) {
            long endNs = System.nanoTime() + (long) (Double.parseDouble(arguments[2]) * 60e9);
            goesOn = failures -> System.nanoTime() - endNs < 0;
        }
        if (!campaign(arguments[0], first, last, goesOn)) System.exit(1);
    }

    private static void replay(String workload, long seed) {
        var run = new Run(seed, Workloads.named(workload));
        run.story().trace(System.out::println);
        try {
            run.perform();
        } catch (AssertionError e) {
            System.out.println(e.getCause() == null ? e.getMessage() : headline(e));
            if (e.getCause() != null) e.getCause().printStackTrace(System.out);
            System.exit(1);
        }
    }

    /** @param goesOn is given the number of failures so far */
    private static boolean campaign(String workload, long first, long last, IntPredicate goesOn) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        int failures = 0;
        long simulatedMs = 0;
        long seed = first;
        for (; seed <= last && goesOn.test(failures); seed++) {
            var run = new Run(seed, Workloads.named(workload));
            try {
                run.perform();
            } catch (AssertionError | RuntimeException e) {
                failures++;
                System.out.println("SEED=" + seed + " " + headline(e));
            }
            simulatedMs += run.simulatedMs();
        }
        System.out.printf(
                Locale.ROOT,
                "%s: %d of the seeds %d to %d failed, in %.2f simulated hours. A seed took %d ms of CPU.%n",
                workload,
                failures,
                first,
                seed - 1,
                simulatedMs / 3.6e6,
                threads.getCurrentThreadCpuTime() / 1_000_000 / Math.max(1, seed - first));
        return failures == 0;
    }

    private static String headline(Throwable failure) {
        return String.valueOf(failure.getMessage()).strip().lines().findFirst().orElse(failure.toString());
    }
}
