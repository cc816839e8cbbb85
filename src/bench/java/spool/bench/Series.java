package spool.bench;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Successive runs of one row. Each sample has a value for each of the row's figures. */
record Series(List<List<Double>> samples) {
    private static final int RECENT_RUNS = 3;
    private static final double NOISE = 1.05;

    /** Whether, on every figure, none of the recent runs clearly beat the best of those before them. */
    boolean isLevel(List<Figure> figures) {
        int earlier = samples.size() - RECENT_RUNS;
        if (earlier < 1) return false;
        var before = new Series(samples.subList(0, earlier));
        return IntStream.range(0, figures.size()).allMatch(index -> {
            Figure figure = figures.get(index);
            double best = figure.moreIsBetter() ? 1 : 0;
            return figure.timesBetter(quantile(index, best), before.quantile(index, best)) < NOISE;
        });
    }

    double quantile(int figure, double fraction) {
        return quantile(samples.stream().mapToDouble(sample -> sample.get(figure)), fraction);
    }

    static double quantile(DoubleStream values, double fraction) {
        double[] sorted = values.sorted().toArray();
        double rank = fraction * (sorted.length - 1);
        return (sorted[(int) Math.floor(rank)] + sorted[(int) Math.ceil(rank)]) / 2;
    }
}
