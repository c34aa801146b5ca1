package dev.steward.rows;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What a backup and a restore need to know about a table's rows. */
public final class Rows {
    private Rows() {}

    public static boolean areIn(Definition definition) {
        return TableEngine.of(definition).storesRows();
    }

    public static boolean canBeSelected(Definition definition) {
        return areIn(definition) && !areUnreadable(TableEngine.of(definition));
    }

    /** Returns a sentence that says why a backup cannot save the rows, or an empty string if it can. */
    public static String whyNotSaved(Definition table) {
        TableEngine engine = TableEngine.of(table);
        if (engine.isConsumer()) {
            return "It is a queue, and reading it would take its messages off the queue.";
        }
        if (areUnreadable(engine)) {
            return "The server does not allow reading the rows of a Set table, or of a Join table with several keys.";
        }

        if (engine.name().equals("KeeperMap")) {
            return "Its rows are in Keeper, where a restored table would share them with this one.";
        }
        return !engine.storesRows()
                ? "It keeps no rows of its own."
                : areAtFixedPath(table)
                        ? "It keeps its rows at a fixed path, so a restored table would write into the same files."
                        : "";
    }

    /** A copy of such a table would write into the original's files. */
    public static boolean areAtFixedPath(Definition table) {
        TableEngine engine = TableEngine.of(table);
        return List.of("File", "EmbeddedRocksDB").contains(engine.name())
                && engine.arguments().size() > 1;
    }

    /** ClickHouse's own BACKUP silently leaves out the rows of these engines. */
    public static boolean areNeverInNativeBackups(Definition table) {
        return List.of("Join", "Set", "File", "EmbeddedRocksDB")
                .contains(TableEngine.of(table).name());
    }

    public static Map<String, ParsedDefinition.Column> columnsOf(Definition table) {
        return ParsedDefinition.of(table).columns();
    }

    /** The names of these columns, in the table's order. */
    public static List<String> columnsWhere(Definition table, Predicate<ParsedDefinition.Column> wanted) {
        return columnsOf(table).entrySet().stream()
                .filter(column -> wanted.test(column.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Includes MATERIALIZED columns, but not ALIAS and EPHEMERAL columns. */
    public static List<String> storedColumns(Definition table) {
        return columnsWhere(table, ParsedDefinition.Column::stored);
    }

    /** In the table's order. */
    public static Map<String, String> storedTypes(Definition table) {
        var types = new LinkedHashMap<String, String>();
        columnsOf(table).forEach((name, column) -> {
            if (column.stored()) {
                types.put(name, column.type());
            }
        });
        return types;
    }

    /** The columns that both tables store, in the order of the first table. */
    public static List<String> sharedColumns(Definition table, Definition other) {
        return storedColumns(table).stream()
                .filter(storedColumns(other)::contains)
                .toList();
    }

    /** Whether background merges may reduce the number of rows at any moment. */
    public static boolean areThinnedByMerges(Definition table) {
        return TableEngine.of(table).isMergeTree() && areMerged(table);
    }

    /** Whether rows with the same key become one. */
    public static boolean areMerged(Definition definition) {
        return !TableEngine.of(definition).plainName().matches("MergeTree|.*Log|Memory|File");
    }

    /** Whether the two have the same keys and the same engine, apart from its replication. */
    public static boolean areMergedAlike(Definition table, Definition other) {
        Function<Definition, List<?>> merging = definition -> {
            ParsedDefinition parsed = ParsedDefinition.of(definition);
            TableEngine engine = TableEngine.of(definition);
            return List.of(
                    engine.plainName(),
                    engine.ownArguments(),
                    parsed.clause("ORDER BY"),
                    parsed.clause("PRIMARY KEY"),
                    parsed.clause("PARTITION BY"));
        };
        return merging.apply(table).equals(merging.apply(other));
    }

    /** Whether the rows of both can be in one table. */
    public static boolean fitTogether(Definition table, Definition other) {
        return storedTypes(table).equals(storedTypes(other)) && areMergedAlike(table, other);
    }

    /** Whether the latest row of each key wins. */
    public static boolean areReplaced(Definition table) {
        return TableEngine.of(table).plainName().equals("ReplacingMergeTree");
    }

    /** Whether each row stays as it was inserted until it is deleted, so that it can be found again after any merge. */
    public static boolean keepTheirValues(Definition table) {
        return !areMerged(table) && !Ttls.changeValuesOf(table);
    }

    /**
     * Returns the columns that some part does not store. Their default is computed again at each read, so a default
     * such as {@code now()} gives different values.
     */
    public static List<String> computedOnReading(TableName table, Definition definition, Session session) {
        return requireNonNull(
                ManyTables.computedOnReading(Map.of(table, definition), session).get(table));
    }

    /** Whether the row count is stable, because neither a merge nor a TTL removes rows. */
    public static boolean areKeptAsInserted(Definition definition) {
        return !areMerged(definition)
                && ParsedDefinition.of(definition).clause("TTL").isEmpty();
    }

    /**
     * The table to read the rows from. A materialized view's inner table can be read even while the view is detached.
     */
    public static TableName holderOf(TableName name, Definition definition) {
        return definition.kind() == ObjectKind.MATERIALIZED_VIEW
                        && (!definition.isRefreshable() || definition.appendsOnRefresh())
                ? new TableName(name.database(), InnerTables.nameFor(name.table(), definition.uuid()))
                : name;
    }

    public static long count(TableName table, Session session) {
        return count(table, List.of(), session);
    }

    /** Counts the rows in these partitions, or in the whole table if none is given. */
    public static long count(TableName table, List<String> partitions, Session session) {
        return session.patiently()
                .number(Sql.of("SELECT toInt64(count()) AS rows FROM ??", table, Partition.filterOf(partitions)));
    }

    /**
     * Counts the rows of any engine. A Set cannot be selected from, and a File table has no file before its first
     * insert.
     */
    public static long countIn(TableName holder, Definition definition, Session session) {
        if (!canBeSelected(definition)) {
            return areIn(definition) ? storedIn(holder, session).orElse(1L) : 0;
        }
        return count(holder, session.preferring(Map.of("engine_file_empty_if_not_exists", "1")));
    }

    /**
     * The server's own row count, which includes rows that a row policy hides. It is empty if the server keeps no
     * count.
     */
    public static Optional<Long> storedIn(TableName table, Session session) {
        return session.first(
                Sql.of(
                        "SELECT toInt64(assumeNotNull(total_rows)) AS rows FROM system.tables WHERE database = ? AND name = ? AND total_rows IS NOT NULL",
                        table.database(),
                        table.table()),
                row -> row.number("rows"));
    }

    /**
     * A text that changes when the rows change. For a MergeTree it is "inserts/mutations", which merges do not change.
     * Other engines give their count and a fingerprint.
     */
    public static String signature(TableName table, Definition definition, Session session) {
        if (!TableEngine.of(definition).isMergeTree()) {
            if (!canBeSelected(definition)) {
                return countIn(table, definition, session) + "/0";
            }
            RowChecksum checksum =
                    RowChecksum.of(table, definition, RowChecksum.hashable(definition), Sql.of(""), session);
            return checksum.rows() + "/0/" + checksum.fingerprint();
        }
        return requireNonNull(ManyTables.signatures(List.of(table), session).get(table));
    }

    /** The mutation number in a {@link #signature}. */
    public static long mutationIn(String signature) {
        return Long.parseLong(signature.split("/", -1)[1]);
    }

    /** The signature of the rows of a table, or of a view's inner table. */
    public static String signatureOf(TableName name, Definition definition, Session session) {
        return signature(holderOf(name, definition), definition, session);
    }

    /**
     * Whether changing the column's type would change a value. Most types are cast there and back. Integers are cast
     * one way, because -1 becomes 255 and then -1 again.
     */
    public static boolean castChangesAny(Sql rows, String column, String from, String to, Session session) {
        Sql value = Sql.name(column);
        boolean whole = Stream.of(from, to).allMatch(type -> type.matches("(\\w+\\()*U?Int\\d+\\)*"));
        Sql cast = whole ? Sql.of("CAST(?, ?)", value, to) : Sql.of("CAST(CAST(?, ?), ?)", value, to, from);
        Sql changed =
                Sql.of("SELECT 1 FROM ? WHERE toString(tuple(?)) != toString(tuple(?)) LIMIT 1", rows, value, cast);
        return ServerFailure.unless(
                        failure -> failure.kind() == ServerFailure.Kind.REJECTED,
                        () -> session.patiently().exists(changed))
                .orElse(true);
    }

    /** The first two arguments of a Join are its strictness and its kind. The rest are its keys. */
    private static boolean areUnreadable(TableEngine engine) {
        return engine.name().equals("Set")
                || (engine.name().equals("Join") && engine.arguments().size() > 3);
    }
}
