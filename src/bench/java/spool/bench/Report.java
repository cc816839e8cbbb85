package spool.bench;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Collects results, and prints a Markdown table for each pair of columns that is worth comparing. */
final class Report {
    private static final List<Comparison> COMPARISONS = List.of(
            new Comparison(Column.KAFKA, Column.SPOOL, Figure::target),
            new Comparison(Column.KAFKA, Column.SPOOL_CACHING, Figure::likeForLikeTarget),
            new Comparison(Column.KAFKA_FLUSHING, Column.SPOOL, Figure::likeForLikeTarget),
            new Comparison(Column.KAFKA, Column.SPOOL_2MS, figure -> Figure.NO_TARGET));

    private final Map<Key, Result> results = new HashMap<>();

    private record Comparison(Column kafka, Column spool, ToDoubleFunction<Figure> target) {
        List<Column> columns() {
            return List.of(kafka, spool);
        }
    }

    private record Key(Row row, Column column) {}

    private record Result(Series series, boolean level) {
        double median(int figure) {
            return series.quantile(figure, 0.5);
        }

        String show(int figure) {
            String spread =
                    " (" + number(series.quantile(figure, 0)) + " to " + number(series.quantile(figure, 1)) + ")";
            return number(median(figure)) + (series.samples().size() > 1 ? spread : "") + (level ? "" : " ~");
        }
    }

    /** The cells that follow a figure's name. */
    private interface Cells {
        List<String> of(Row row, int figure);
    }

    void add(Row row, Column column, Series series, boolean level) {
        results.put(new Key(row, column), new Result(series, level));
    }

    void print(List<Row> rows, List<Column> columns, PrintStream out) {
        var uncompared = new ArrayList<>(columns);
        for (Comparison pair : COMPARISONS) {
            if (!columns.containsAll(pair.columns())) continue;
            uncompared.removeAll(pair.columns());
            var titles = List.of(pair.kafka().title(), pair.spool().title(), "Times better", "Target");
            out.print(table(titles, rows, (row, figure) -> compare(pair, row, figure)));
        }
        if (!uncompared.isEmpty()) {
            var titles = uncompared.stream().map(Column::title).toList();
            out.print(table(titles, rows, (row, figure) -> show(uncompared, row, figure)));
        }
        if (!results.values().stream().allMatch(Result::level)) {
            out.println("\n~ Warming ran out of time before the figures were seen to be level; --warm allows more.");
        }
    }

    private List<String> show(List<Column> columns, Row row, int figure) {
        return columns.stream()
                .map(column -> results.get(new Key(row, column)))
                .map(result -> result == null ? "failed" : result.show(figure))
                .toList();
    }

    private List<String> compare(Comparison pair, Row row, int index) {
        var cells = new ArrayList<>(show(pair.columns(), row, index));
        Result kafka = results.get(new Key(row, pair.kafka()));
        Result spool = results.get(new Key(row, pair.spool()));
        Figure figure = row.figures().get(index);
        double ratio = kafka == null || spool == null
                ? Double.NaN
                : figure.timesBetter(spool.median(index), kafka.median(index));
        double target = pair.target().applyAsDouble(figure);
        cells.add(number(ratio));
        cells.add(target == Figure.NO_TARGET ? "" : number(target) + (ratio >= target ? ", met" : ", MISSED"));
        return cells;
    }

    private static String table(List<String> titles, List<Row> rows, Cells cells) {
        var lines = new ArrayList<List<String>>();
        lines.add(line("Row", "Figure", titles));
        for (Row row : rows) {
            for (int index = 0; index < row.figures().size(); index++) {
                Figure figure = row.figures().get(index);
                lines.add(line(
                        index == 0 ? row.name() : "", figure.label() + ", " + figure.unit(), cells.of(row, index)));
            }
        }
        int[] widths = new int[lines.get(0).size()];
        Arrays.setAll(
                widths,
                i -> lines.stream().mapToInt(line -> line.get(i).length()).max().orElseThrow());
        lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        String format =
                Arrays.stream(widths).mapToObj(width -> "| %-" + width + "s ").collect(Collectors.joining());
        return lines.stream()
                .map(line -> format.formatted(line.toArray()) + "|\n")
                .collect(Collectors.joining("", "\n", ""));
    }

    private static List<String> line(String row, String figure, List<String> cells) {
        return Stream.concat(Stream.of(row, figure), cells.stream()).toList();
    }

    /** Three significant digits, which is more than a run can be trusted to. */
    static String number(double value) {
        if (!Double.isFinite(value)) return "-";
        var format = new DecimalFormat("#,##0.####", DecimalFormatSymbols.getInstance(Locale.ROOT));
        return format.format(new BigDecimal(value, new MathContext(3)));
    }
}
