package dev.steward.cli;

import dev.steward.text.Amounts;
import dev.steward.text.LowerCaseWord;
import dev.steward.text.Times;
import dev.steward.text.Utf8;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. No cell is computed unless the table is printed. */
final class TextTable<T> {

    private static final int CHUNK = 1 << 15;

    private final List<T> rows;
    private final String whenEmpty;
    private final List<Column<T>> columns = new ArrayList<>();

    TextTable(List<T> rows, String whenEmpty) {
        this.rows = rows;
        this.whenEmpty = whenEmpty;
    }

    /** A value with its control characters and stray bytes spelled out. */
    static String oneLine(String value) {
        return Utf8.escaped(value, "");
    }

    TextTable<T> left(String heading, Function<T, ?> cell) {
        columns.add(new Column<>(heading, cell, false));
        return this;
    }

    TextTable<T> right(String heading, Function<T, ?> cell) {
        columns.add(new Column<>(heading, cell, true));
        return this;
    }

    List<T> rows() {
        return rows;
    }

    String text() {
        var text = new StringBuilder();
        writeTo(text::append);
        return rows.isEmpty() ? whenEmpty : text.toString();
    }

    /** Writes the headings and the rows, without a line break after the last. Each cell is computed twice, because keeping a million rows of cells takes longer. */
    void writeTo(Consumer<String> out) {
        columns.forEach(column -> column.measure(rows));
        var text = new StringBuilder();
        appendLine(text, column -> column.heading);
        for (T row : rows) {
            if (text.length() >= CHUNK) {
                out.accept(text.toString());
                text.setLength(0);
            }
            appendLine(text.append('\n'), column -> column.textOf(row));
        }
        out.accept(text.toString());
    }

    private void appendLine(StringBuilder text, Function<Column<T>, String> cellIn) {
        int start = text.length();
        for (Column<T> column : columns) {
            String cell = cellIn.apply(column);
            String padding = " ".repeat(Math.max(0, column.width - cell.length()));
            text.append(column.alignRight ? padding : cell)
                    .append(column.alignRight ? cell : padding)
                    .append("  ");
        }
        int end = text.length();
        while (end > start && text.charAt(end - 1) == ' ') {
            end--;
        }
        text.setLength(end);
    }

    /** A count gets commas, a time is in UTC, and what is absent leaves its cell empty. */
    private static String shown(@Nullable Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof Long || value instanceof Integer) {
            return Amounts.number(((Number) value).longValue());
        } else if (value instanceof Instant time) {
            return Times.exact(time);
        } else if (value instanceof Optional<?> optional) {
            return shown(optional.orElse(null));
        }
        return value instanceof LowerCaseWord constant ? constant.word() : Objects.toString(value, "");
    }

    private static final class Column<T> {

        private final String heading;
        private final Function<T, ?> cell;
        private final boolean alignRight;
        private int width;
        private boolean needsEscapes;

        Column(String heading, Function<T, ?> cell, boolean alignRight) {
            this.heading = heading;
            this.cell = cell;
            this.alignRight = alignRight;
        }

        void measure(List<T> rows) {
            width = heading.length();
            for (T row : rows) {
                Object value = cell.apply(row);
                String text = shown(value);
                int length =
                        value instanceof Instant ? text.length() : oneLine(text).length();
                needsEscapes |= length != text.length();
                width = Math.max(width, length);
            }
        }

        String textOf(T row) {
            String text = shown(cell.apply(row));
            return needsEscapes ? oneLine(text) : text;
        }
    }
}
