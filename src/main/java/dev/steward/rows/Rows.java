package dev.steward.rows;

import static java.util.stream.Collectors.toMap;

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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a backup and a restore must know of a table's rows. */
public final class Rows {
    private Rows() {}

    public static boolean areIn(Definition definition) {
        return TableEngine.of(definition).storesRows();
    }

    public static boolean canBeSelected(Definition definition) {
        return areIn(definition) && !areWithheld(TableEngine.of(definition));
    }

    /** Why a backup cannot take its rows, as a sentence. Empty if it can. */
    public static String whyNotSaved(Definition table) {
        TableEngine engine = TableEngine.of(table);
        if (engine.isConsumer()) {
            return "It is a queue, and reading would take its messages.";
        }
        if (areWithheld(engine)) {
            return "The server does not give out the rows of a Set, or of a Join with several keys.";
        }
        // With a path of its own, a copy would write into the original's files.
        boolean atPath = List.of("File", "EmbeddedRocksDB").contains(engine.name())
                && engine.arguments().size() > 1;
        return !engine.storesRows()
                ? "It keeps no rows of its own."
                : atPath ? "It keeps them at a path of its own, into which a restored table would write too." : "";
    }

    /** ClickHouse's own BACKUP leaves them out without a word. */
    public static boolean areNeverInNativeBackups(Definition table) {
        return List.of("Join", "Set", "File", "EmbeddedRocksDB")
                .contains(TableEngine.of(table).name());
    }

    /** With the MATERIALIZED ones, and without ALIAS and EPHEMERAL. */
    public static List<String> storedColumns(Definition table) {
        return ParsedDefinition.of(table).columns().entrySet().stream()
                .filter(column -> column.getValue().stored())
                .map(Map.Entry::getKey)
                .toList();
    }

    public static Map<String, String> storedTypes(Definition table) {
        return ParsedDefinition.of(table).columns().entrySet().stream()
                .filter(column -> column.getValue().stored())
                .collect(toMap(Map.Entry::getKey, column -> column.getValue().type()));
    }

    /** Those that both store, in the order of the first. */
    public static List<String> sharedColumns(Definition table, Definition other) {
        return storedColumns(table).stream()
                .filter(storedColumns(other)::contains)
                .toList();
    }

    /** Whether background merges may make fewer of them at any moment. */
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
            ParsedDefinition anatomy = ParsedDefinition.of(definition);
            TableEngine engine = TableEngine.of(definition);
            return List.of(
                    engine.plainName(),
                    engine.ownArguments(),
                    anatomy.clause("ORDER BY"),
                    anatomy.clause("PRIMARY KEY"),
                    anatomy.clause("PARTITION BY"));
        };
        return merging.apply(table).equals(merging.apply(other));
    }

    /** Whether the latest row of each key wins. */
    public static boolean areReplaced(Definition table) {
        return TableEngine.of(table).plainName().equals("ReplacingMergeTree");
    }

    /** Whether each row stays as it was inserted until it is deleted, so that it can be found again after any merge. */
    public static boolean keepTheirValues(Definition table) {
        return !areMerged(table) && !Ttls.changeValuesOf(table);
    }

    /** A part that is older than a column gets its default anew at each reading, and {@code now()} is never the same. */
    public static List<String> computedOnReading(TableName table, Definition definition, Session session) {
        List<String> computed = ParsedDefinition.of(definition).columns().entrySet().stream()
                .filter(column -> column.getValue().computed())
                .map(Map.Entry::getKey)
                .toList();
        if (computed.isEmpty()) {
            return computed;
        }
        Sql own = Sql.of("database = ? AND table = ? AND active", table.database(), table.table());
        Sql query = Sql.of(
                "SELECT column FROM system.parts_columns WHERE ? GROUP BY column HAVING count() = (SELECT count() FROM system.parts WHERE ?)",
                own,
                own);
        List<String> everywhere = ServerFailure.unlessDenied(() -> session.list(query, row -> row.string("column")))
                .orElse(List.of());
        return computed.stream().filter(column -> !everywhere.contains(column)).toList();
    }

    /** Whether a count stays true: no merge and no TTL takes rows away. */
    public static boolean areKeptAsInserted(Definition definition) {
        return !areMerged(definition)
                && ParsedDefinition.of(definition).clause("TTL").isEmpty();
    }

    /** A materialized view's inner table can be read even while the view is detached. */
    public static TableName holderOf(TableName name, Definition definition) {
        return definition.kind() == ObjectKind.MATERIALIZED_VIEW
                        && (!definition.isRefreshable() || definition.appendsOnRefresh())
                ? new TableName(name.database(), InnerTables.nameFor(name.table(), definition.uuid()))
                : name;
    }

    public static long count(TableName table, Session session) {
        return count(table, List.of(), session);
    }

    /** With no partitions named, in all. */
    public static long count(TableName table, List<String> partitions, Session session) {
        return session.patiently()
                .list(
                        Sql.of("SELECT toInt64(count()) AS rows FROM ??", table, Partition.filterOf(partitions)),
                        row -> row.number("rows"))
                .get(0);
    }

    /** Of any table. A Set cannot be selected from, and a File has no file before its first insert. */
    public static long countIn(TableName holder, Definition definition, Session session) {
        if (!canBeSelected(definition)) {
            return areIn(definition) ? storedIn(holder, session).orElse(1L) : 0;
        }
        return count(holder, session.preferring(Map.of("engine_file_empty_if_not_exists", "1")));
    }

    /** As the server has counted them, whatever a row policy hides. Empty where it has not. */
    public static Optional<Long> storedIn(TableName table, Session session) {
        return session.first(
                Sql.of(
                        "SELECT toInt64(assumeNotNull(total_rows)) AS rows FROM system.tables WHERE database = ? AND name = ? AND total_rows IS NOT NULL",
                        table.database(),
                        table.table()),
                row -> row.number("rows"));
    }

    /** "inserts/mutations": each part changes with those, and neither with a merge. Other engines give their count and a fingerprint. */
    public static String signature(TableName table, Definition definition, Session session) {
        if (!TableEngine.of(definition).isMergeTree()) {
            if (!canBeSelected(definition)) {
                return countIn(table, definition, session) + "/0";
            }
            RowChecksum census =
                    RowChecksum.of(table, definition, RowChecksum.hashable(definition), Sql.of(""), session);
            return census.rows() + "/0/" + census.fingerprint();
        }
        Sql blocks = Sql.of("""
SELECT concat(toString(sum(inserted)), '/', toString(max(mutated))) AS mark FROM (
    SELECT max(max_block_number + 1) AS inserted, maxIf(data_version, data_version != min_block_number) AS mutated
    FROM system.parts WHERE database = ? AND table = ? AND active GROUP BY partition_id)""", table.database(), table.table());
        return session.list(blocks, row -> row.string("mark")).get(0);
    }

    /** The second half of a {@link #signature}. */
    public static long mutationIn(String mark) {
        return Long.parseLong(mark.split("/", -1)[1]);
    }

    /** The signature of the rows of a table, or of a view's inner table. */
    public static String signatureOf(TableName name, Definition definition, Session session) {
        return signature(holderOf(name, definition), definition, session);
    }

    /** There and back, and for whole numbers also there alone: -1 becomes 255 and then -1 again. */
    public static boolean castChangesAny(Sql rows, String column, String from, String to, Session session) {
        Sql value = Sql.name(column);
        boolean whole = Stream.of(from, to).allMatch(type -> type.matches("(\\w+\\()*U?Int\\d+\\)*"));
        Sql cast = whole ? Sql.of("CAST(?, ?)", value, to) : Sql.of("CAST(CAST(?, ?), ?)", value, to, from);
        try {
            return session.patiently()
                    .first(
                            Sql.of(
                                    "SELECT 1 FROM ? WHERE toString(tuple(?)) != toString(tuple(?)) LIMIT 1",
                                    rows,
                                    value,
                                    cast),
                            row -> true)
                    .isPresent();
        } catch (ServerFailure failure) {
            if (failure.kind() != ServerFailure.Kind.REJECTED) {
                throw failure;
            }
            return true;
        }
    }

    /** A Join's keys follow its strictness and its kind. */
    private static boolean areWithheld(TableEngine engine) {
        return engine.name().equals("Set")
                || (engine.name().equals("Join") && engine.arguments().size() > 3);
    }
}
