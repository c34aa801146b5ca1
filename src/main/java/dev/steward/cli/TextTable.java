package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import dev.steward.text.Amounts;
import dev.steward.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows in aligned columns. */
final class TextTable<T> {

    private final List<T> rows;
    private final List<Column> columns = new ArrayList<>();

    TextTable(List<T> rows) {
        this.rows = rows;
    }

    /** A value with its control characters and stray bytes spelled out. */
    static String oneLine(String value) {
        return Utf8.escaped(value, "");
    }

    TextTable<T> left(String heading, Function<T, String> cell) {
        return column(heading, cell, false);
    }

    TextTable<T> right(String heading, Function<T, String> cell) {
        return column(heading, cell, true);
    }

    /** A count, with commas between its thousands. */
    TextTable<T> number(String heading, ToLongFunction<T> cell) {
        return right(heading, row -> Amounts.number(cell.applyAsLong(row)));
    }

    String orElse(String whenEmpty) {
        return rows.isEmpty() ? whenEmpty : lines().collect(joining("\n"));
    }

    /** The headings, and then each row. A line is made only when it is asked for. */
    Stream<String> lines() {
        var text = new StringBuilder();
        return IntStream.rangeClosed(0, rows.size()).mapToObj(line -> {
            text.setLength(0);
            for (Column column : columns) {
                column.appendTo(text, line);
            }
            return text.toString().stripTrailing();
        });
    }

    private TextTable<T> column(String heading, Function<T, String> cell, boolean alignRight) {
        var cells = new StringBuilder(heading);
        int[] starts = new int[rows.size() + 2];
        int line = 1;
        int width = heading.length();
        for (T row : rows) {
            String text = oneLine(cell.apply(row));
            starts[line++] = cells.length();
            cells.append(text);
            width = Math.max(width, text.length());
        }
        starts[line] = cells.length();
        columns.add(new Column(cells.toString(), starts, width, alignRight));
        return this;
    }

    /** The cells are one text, because a string for each takes several times the memory. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Column(String cells, int[] starts, int width, boolean alignRight) {
        void appendTo(StringBuilder text, int line) {
            String cell = cells.substring(starts[line], starts[line + 1]);
            String padding = " ".repeat(width - cell.length());
            text.append(alignRight ? padding : cell)
                    .append(alignRight ? cell : padding)
                    .append("  ");
        }
    }
}
