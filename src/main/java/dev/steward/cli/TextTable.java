package dev.steward.cli;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows in aligned columns. */
final class TextTable<T> {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private final List<T> rows;
    private final List<Column> columns = new ArrayList<>();

    TextTable(List<T> rows) {
        this.rows = rows;
    }

    /** A value with its control characters spelled out. */
    static String oneLine(String value) {
        return CONTROL.matcher(value)
                .replaceAll(match -> "\\\\x"
                        + HexFormat.of().toHexDigits((byte) match.group().charAt(0)));
    }

    TextTable<T> left(String heading, Function<T, String> cell) {
        return column(heading, cell, false);
    }

    TextTable<T> right(String heading, Function<T, String> cell) {
        return column(heading, cell, true);
    }

    String orElse(String whenEmpty) {
        if (rows.isEmpty()) {
            return whenEmpty;
        }
        return IntStream.rangeClosed(0, rows.size())
                .mapToObj(line -> columns.stream()
                        .map(column -> column.padded(line))
                        .collect(joining("  "))
                        .stripTrailing())
                .collect(joining("\n"));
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
