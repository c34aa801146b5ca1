package dev.steward.cli;

import dev.steward.text.Amounts;
import dev.steward.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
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
        if (rows.isEmpty()) {
            return whenEmpty;
        }
        var text = new StringBuilder();
        for (int line = 0; line <= rows.size(); line++) {
            var cells = new StringBuilder();
            for (Column column : columns) {
                cells.append(column.padded(line)).append("  ");
            }
            text.append(line == 0 ? "" : "\n").append(cells.toString().stripTrailing());
        }
        return text.toString();
    }

    private TextTable<T> column(String heading, Function<T, String> cell, boolean alignRight) {
        List<String> cells = Stream.concat(
                        Stream.of(heading), rows.stream().map(cell).map(TextTable::oneLine))
                .toList();
        columns.add(
                new Column(cells, cells.stream().mapToInt(String::length).max().orElseThrow(), alignRight));
        return this;
    }

    private record Column(List<String> cells, int width, boolean alignRight) {
        String padded(int line) {
            String cell = cells.get(line);
            String padding = " ".repeat(width - cell.length());
            return alignRight ? padding + cell : cell + padding;
        }
    }
}
