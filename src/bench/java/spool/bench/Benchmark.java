package spool.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import spool.bench.Row.Method;

/** Runs each chosen column through each chosen row. Progress goes to standard error, tables to standard output. */
public final class Benchmark {
    private final Options options;
    private final Report report = new Report();
    private boolean failed;

    private Benchmark(Options options) {
        this.options = options;
    }

    public static void main(String[] args) {
        if (List.of(args).contains("--help")) {
            System.out.print(Options.usage());
            return;
        }
        Options options;
        try {
            options = Options.parse(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + " (--help lists the choices)");
            System.exit(2);
            return;
        }
        var benchmark = new Benchmark(options);
        benchmark.run();
        System.exit(benchmark.failed ? 1 : 0);
    }

    private void run() {
        String machine = Machine.describe();
        for (Column column : options.columns) {
            try (var stage = new Stage(column, options)) {
                for (Row row : options.rows) run(row, column, stage);
            }
        }
        System.out.println("\n" + machine + "\n" + options.describe());
        report.print(options.rows, options.columns, System.out);
    }

    private void run(Row row, Column column, Stage stage) {
        System.err.printf("%-14s %-12s", column.id(), row.name());
        long startNanos = System.nanoTime();
        try (Trial trial = row.trial().apply(stage)) {
            boolean level = row.method() != Method.WARM || warm(row, trial, stage);
            System.err.print(" |");
            int runs = row.method() == Method.ONCE ? 1 : options.runs;
            var samples = Stream.generate(() -> sample(trial, options.length))
                    .limit(runs)
                    .toList();
            report.add(row, column, new Series(samples), level);
            System.err.printf(" %s (%.0f s)%n", row.figures().get(0).unit(), Meter.secondsSince(startNanos));
        } catch (RuntimeException e) {
            failed = true;
            System.err.println(" failed");
            e.printStackTrace();
            System.err.print(stage.abandon());
        }
    }

    /** False if the time allowed ran out while a figure was still improving. */
    private boolean warm(Row row, Trial trial, Stage stage) {
        while (stage.isStillCold()) sample(trial, options.length.multipliedBy(2));
        long startNanos = System.nanoTime();
        var samples = new ArrayList<List<Double>>();
        while (System.nanoTime() - startNanos < options.warmLimit.toNanos()) {
            samples.add(sample(trial, options.length.dividedBy(2)));
            if (new Series(samples).isLevel(row.figures())) return true;
        }
        return false;
    }

    private static List<Double> sample(Trial trial, Duration length) {
        List<Double> sample = trial.run(length);
        System.err.print(" " + Report.number(sample.get(0)));
        return sample;
    }
}
