package dev.steward.activity;

import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.LoadOptions;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.repair.RowCopy;
import dev.steward.repair.RowFilter;
import dev.steward.restore.recovery.AsideTable;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Utf8;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first rows of a table that pass a filter, as text.
 *
 * @param more whether there are further rows
 */
public record RowPage(List<Column> columns, List<List<Cell>> rows, boolean more) {
    public static final int ROWS = 200;

    private static final Pattern DECIMAL = Pattern.compile("(?:Nullable\\()?Decimal\\(\\d+, ?(\\d+)\\)+");
    /** The characters of all cells together. */
    private static final int BUDGET = 20_000_000;

    public record Column(String name, String type) {
        /** The value as text. A decimal keeps its trailing zeros, so that the digits of a column line up. */
        private Sql textOf(Sql value) {
            Matcher decimal = DECIMAL.matcher(type);
            return decimal.matches()
                    ? Sql.of("toDecimalString(?, ?)", value, Integer.parseInt(decimal.group(1)))
                    : Sql.of("toString(?)", value);
        }

        public boolean isNumeric() {
            return type.matches("((LowCardinality|Nullable)\\()*(U?Int\\d|Float|Decimal).*");
        }
    }

    /**
     * One value.
     *
     * @param text null for NULL
     * @param cut whether the value is longer than this text
     */
    public record Cell(@Nullable String text, boolean cut) {}

    public static RowPage ofLive(TableName name, RowFilter filter, Session session) {
        LiveObject table = Activity.requireHolderOf(name, session);
        if (!Rows.canBeSelected(table.definition())) {
            throw new Refusal(
                    "Steward does not read the rows of " + name + ". " + Rows.whyNotSaved(table.definition()), "");
        }
        List<Column> columns = columnsOf(table.definition());
        Session reading = session.preferring(Map.of("engine_file_empty_if_not_exists", "1"));
        return of(columns, read(columns, Sql.of("?", table.name()), filter, reading));
    }

    public static RowPage ofAside(AsideTable table, RowFilter filter, Session session) {
        if (!table.open()) {
            Remedy open = Remedy.of(
                    "Open it to see its rows.", Action.OPEN_ASIDE, table.name().toString());
            throw new Refusal("This set-aside table is closed, so that no query can read it.", open);
        }
        return ofLive(table.name(), filter, session);
    }

    /** With a filter, it loads one partition after another into the scratch engine until the page is full. Times are in the server's zone, as live ones are. */
    public static RowPage ofBackup(SavedTable saved, RowFilter filter, String liveZone, ScratchSpace space, Job job) {
        try (ScratchEngine scratch = space.engine()) {
            RowSource source = RowSource.required(saved.openRows(job), saved.name(), scratch);
            List<Column> columns = columnsOf(source.storage());
            List<SavedPartition> slices = source.slices();
            if (slices.isEmpty()) {
                return of(columns, List.of());
            }
            scratch.followZone(liveZone);
            Session local = ReplaySettings.applyTo(LosslessSettings.readingInOrder(scratch.session(job)));
            if (filter.isAll()) {
                return of(columns, read(columns, source.sample(ROWS + 1, job), filter, local));
            }
            List<String> unreadable = source.unrestorable(slices);
            if (!unreadable.isEmpty()) {
                throw new Failure(
                        String.join(" ", unreadable),
                        "A filter could miss rows in this backup. Choose another backup.");
            }
            TableName bare = ScratchEngine.newTable();
            // A part that lacks a column is read with the column's default.
            RowCopy.createScratch(
                    bare, BareTable.withDefaults(source.storage()), BareTable.of(source.storage()), local);
            // The empty table shows a mistake in the filter before anything is downloaded.
            var rows = new ArrayList<>(read(columns, Sql.of("?", bare), filter, local));
            source.prepare(slices, job);
            job.begin("Searching backup " + saved.backup().name(), SavedPartition.bytesIn(slices), Progress.Unit.BYTES);
            for (Iterator<SavedPartition> next = slices.iterator(); rows.size() <= ROWS && next.hasNext(); ) {
                SavedPartition slice = next.next();
                // Parts are compressed less than a backup is, and a merge copies them.
                scratch.prepare(4 * slice.bytes(), "Searching a partition of " + saved.name(), job);
                source.load(slice, bare, "steward-" + UUID.randomUUID(), LoadOptions.PLAIN, local);
                rows.addAll(read(columns, Sql.of("?", bare), filter, local));
                local.preferring(Map.of("max_table_size_to_drop", "0")).execute(Sql.of("TRUNCATE TABLE ? SYNC", bare));
            }
            return of(columns, rows);
        }
    }

    private static RowPage of(List<Column> columns, List<List<Cell>> rows) {
        return new RowPage(columns, rows.stream().limit(ROWS).toList(), rows.size() > ROWS);
    }

    private static List<Column> columnsOf(Definition table) {
        return Rows.storedTypes(table).entrySet().stream()
                .map(column -> new Column(column.getKey(), column.getValue()))
                .toList();
    }

    /** Reads one row more than a page has. The state of an aggregate function is shown as its result. */
    private static List<List<Cell>> read(List<Column> columns, Sql from, RowFilter filter, Session session) {
        int longest = BUDGET / ROWS / Math.max(1, columns.size());
        var values = new ArrayList<Sql>();
        for (Column column : columns) {
            Sql value = Sql.of(
                    column.type.startsWith("AggregateFunction(") ? "finalizeAggregation(?)" : "?",
                    Sql.name(column.name));
            values.add(Sql.of(
                    "CAST(if(isNull(?), NULL, substringUTF8(?, 1, ?)), 'Nullable(String)') AS ?",
                    value,
                    column.textOf(value),
                    longest + 1,
                    Sql.name(aliasOf(values.size()))));
        }
        return session.list(
                Sql.of("SELECT ? FROM ? WHERE ? LIMIT ?", Sql.join(", ", values), from, filter.sql(), ROWS + 1),
                row -> IntStream.range(0, columns.size())
                        .mapToObj(at -> cellOf(row.stringOrNull(aliasOf(at)), longest))
                        .toList());
    }

    /** Bytes that are no text, such as those of a hash, are written as a filter would spell them. */
    private static Cell cellOf(@Nullable String text, int longest) {
        if (text == null) {
            return new Cell(null, false);
        }
        boolean cut = text.codePointCount(0, text.length()) > longest;
        return new Cell(
                Utf8.escaped(cut ? text.substring(0, text.offsetByCodePoints(0, longest)) : text, "\n\r\t"), cut);
    }

    private static String aliasOf(int index) {
        return "steward_text_" + index;
    }
}
