package dev.steward.ingest.table;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.ingest.table.CdcTable.Mode;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the CDC tables in {@code system.tables} and {@code system.columns}, which need no grant and read no row. */
public final class CdcTables {

    private static final String ENGINES = "^(Replicated|Shared)?(Replacing)?MergeTree$";
    private static final String TOOL_COLUMNS = "(?i)^(_streamkap_|_peerdb_|_airbyte_|_version$)";

    private record Stored(TableName table, Column column, long bytes) {}

    private CdcTables() {}

    /** Returns the tables in the order of their names. Meltano's own tables have the same engine, but no CDC tool writes them. */
    public static List<CdcTable> all(Session session) {
        return in(LiveDatabase.namesOfLocal(new LiveSchema(session).databases()), session);
    }

    /** The same, for these databases. */
    public static List<CdcTable> in(List<String> databases, Session session) {
        return databases.isEmpty()
                ? List.of()
                : read(Sql.of("database IN ?", databases), Sql.of("database IN ?", databases), session).stream()
                        .filter(table -> !table.isMeltanoTable()
                                && !AsideNames.matches(table.name().table())
                                && !InnerTables.isTemporary(table.name().table()))
                        .toList();
    }

    public static Optional<CdcTable> find(TableName name, Session session) {
        Sql table = Sql.of("database = ? AND name = ?", name.database(), name.table());
        Sql columns = Sql.of("database = ? AND table = ?", name.database(), name.table());
        return read(table, columns, session).stream().findFirst();
    }

    public static CdcTable named(TableName name, Session session) {
        return find(name, session)
                .orElseThrow(() -> new LiveSchema(session)
                        .object(name)
                        .map(
                                object -> new Failure(
                                        name + " is not a CDC table: its engine is " + object.engine() + ".",
                                        "Steward checks ReplacingMergeTree tables, and MergeTree tables that have the columns of a known CDC tool."))
                        .orElseGet(() -> new Failure(
                                "There is no table " + name + ", or this user may not see it.",
                                Remedy.of("Check the name in the list of CDC tables.", Action.SHOW_CDC_TABLES))));
    }

    /** Refuses a plan whose table has been replaced or altered. */
    public static void requireUnchanged(CdcTable table, Session session) {
        if (find(table.name(), session).filter(table::isDefinedAs).isEmpty()) {
            throw new Refusal(table.name() + " has changed since the plan was made.", "Make the plan again.");
        }
    }

    private static List<CdcTable> read(Sql tables, Sql columns, Session session) {
        Sql candidates = Sql.of("""
                FROM system.tables WHERE ? AND match(engine, ?) AND (engine LIKE '%Replacing%'
                  OR (database, name) IN (SELECT database, table FROM system.columns WHERE ? AND match(name, ?)))""", tables, ENGINES, columns, TOOL_COLUMNS);
        Sql ofCandidates = Sql.of("""
                SELECT database, table, name, type, toInt64(data_compressed_bytes) AS bytes FROM system.columns
                WHERE ? AND default_kind NOT IN ('ALIAS', 'EPHEMERAL') AND (database, table) IN (SELECT database, name ?)
                ORDER BY database, table, position""", columns, candidates);
        Function<Row, Stored> column = row ->
                new Stored(row.table("table"), new Column(row.string("name"), row.string("type")), row.number("bytes"));
        Map<TableName, List<Stored>> stored =
                session.list(ofCandidates, column).stream().collect(groupingBy(Stored::table));
        Sql query = Sql.of("""
                SELECT database, name, toString(uuid) AS id, engine_full, sorting_key, primary_key, partition_key,
                  toInt64(ifNull(total_rows, 0)) AS stored, toInt64(ifNull(total_bytes, 0)) AS size, toInt64(ifNull(?, 0)) AS part_count
                ? ORDER BY database, name""", Sql.of(session.server().info().isAtLeast(23, 4) ? "active_parts" : "0"), candidates);
        return session.list(query, row -> tableOf(row, stored)).stream()
                .filter(table -> table.isUpsert() || table.tool() != CdcTool.UNKNOWN)
                .toList();
    }

    private static CdcTable tableOf(Row row, Map<TableName, List<Stored>> all) {
        var name = row.table("name");
        List<Stored> stored = all.getOrDefault(name, List.of());
        var size = new CdcTable.Size(row.number("stored"), row.number("size"), row.number("part_count"), 0);
        var table = new CdcTable(
                name,
                row.string("id"),
                engineOf(Quote.decode(row.bytes("engine_full"))),
                expressions(Quote.decode(row.bytes("sorting_key"))),
                expressions(row.string("primary_key")).size(),
                row.string("partition_key"),
                stored.stream().map(Stored::column).toList(),
                size);
        Set<String> scanned = table.scannedColumns();
        // A compact part has no size for each column, so all of its bytes count as scanned.
        long skipped = stored.stream()
                .filter(column -> !scanned.contains(column.column().name()))
                .mapToLong(Stored::bytes)
                .sum();
        return table.with(
                new CdcTable.Size(size.rows(), size.bytes(), size.parts(), Math.max(0, size.bytes() - skipped)));
    }

    /** Parses the text that follows {@code ENGINE =}. */
    static CdcTable.Engine engineOf(String text) {
        var definition = new Definition(ObjectKind.TABLE, List.of("_"), null, " ENGINE = " + text);
        TableEngine engine = TableEngine.of(definition);
        List<String> arguments = Stream.concat(
                        engine.ownArguments().stream()
                                .map(argument ->
                                        new TokenSequence(argument).get(0).value()),
                        Stream.of("", ""))
                .toList();
        boolean upsert = engine.plainName().equals("ReplacingMergeTree");
        return new CdcTable.Engine(
                engine.family(),
                upsert ? Mode.UPSERT : Mode.APPEND,
                upsert ? arguments.get(0) : "",
                upsert ? arguments.get(1) : "",
                Ttls.anyIn(definition));
    }

    /** Drops DESC, because the sort direction does not affect which rows share a key. */
    private static List<String> expressions(String list) {
        var tokens = new TokenSequence("(" + list + ")");
        return tokens.arguments(0).stream()
                .map(span -> span.length() > 1 && tokens.get(span.to() - 1).is("DESC")
                        ? new TokenSequence.Span(span.from(), span.to() - 1)
                        : span)
                .map(tokens::text)
                .toList();
    }

    /** The databases in which a known CDC tool writes. */
    public static List<String> databasesOf(List<CdcTable> tables) {
        return tables.stream()
                .filter(table -> table.tool() != CdcTool.UNKNOWN)
                .map(table -> table.name().database())
                .distinct()
                .toList();
    }
}
