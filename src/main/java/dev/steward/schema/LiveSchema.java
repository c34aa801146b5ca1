package dev.steward.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what is defined on a server. It needs no more than the SHOW grants. */
public final class LiveSchema {
    /** The databases that ch-backup leaves out, and Steward's own database. */
    private static final List<String> BUILT_IN = List.of(
            "system",
            "_system",
            "information_schema",
            "INFORMATION_SCHEMA",
            "_temporary_and_external_tables",
            AsideNames.DATABASE);

    private static final UUID NO_UUID = new UUID(0, 0);

    private final Session session;

    public LiveSchema(Session session) {
        this.session = session.preferring(Map.of("show_table_uuid_in_table_create_query_if_not_nil", "1"));
    }

    public static boolean isBuiltIn(String database) {
        return BUILT_IN.contains(database);
    }

    /** The user's databases, in the order of their names. */
    public List<LiveDatabase> databases() {
        return databases(Sql.of("NOT IN ?", BUILT_IN));
    }

    /** Empty if there is no such database. */
    public String engineOf(String database) {
        return database(database).map(LiveDatabase::engine).orElse("");
    }

    public Optional<LiveDatabase> database(String name) {
        return databases(Sql.of("= ?", name)).stream().findFirst();
    }

    /**
     * Returns the engine of each table, view and dictionary. Proxy databases are skipped, because listing one contacts
     * the system behind it.
     */
    public Map<TableName, String> engines(List<LiveDatabase> databases) {
        List<String> names = LiveDatabase.namesOfLocal(databases);
        Sql query = Sql.of("SELECT database, name, engine FROM system.tables WHERE database IN ?", names);
        Map<TableName, String> engines = names.isEmpty()
                ? new HashMap<>()
                : session.map(query, row -> row.table("name"), row -> row.string("engine"));
        engines.keySet().removeIf(LiveSchema::isHidden);
        return engines;
    }

    /** The names of the objects that have a UUID, which stays the same in a rename. */
    public Map<UUID, TableName> namesByUuid(List<LiveDatabase> databases) {
        List<String> names = LiveDatabase.namesOfLocal(databases);
        Sql query = Sql.of(
                "SELECT database, name, toString(uuid) AS id FROM system.tables WHERE database IN ? AND uuid != toUUID(?)",
                names,
                new UUID(0, 0));
        Map<UUID, TableName> found = names.isEmpty()
                ? new HashMap<>()
                : session.map(query, row -> UUID.fromString(row.string("id")), row -> row.table("name"));
        found.values().removeIf(LiveSchema::isHidden);
        return found;
    }

    /** For each materialized view and TimeSeries table in these databases, the names that its inner tables may have. */
    public Map<TableName, List<TableName>> innerTables(List<String> databases) {
        Sql query = Sql.of(
                "SELECT database, name, engine, toString(uuid) AS id FROM system.tables WHERE database IN ? AND engine IN ('MaterializedView', 'TimeSeries')",
                databases);
        return databases.isEmpty() ? Map.of() : session.map(query, row -> row.table("name"), LiveSchema::innerTablesIn);
    }

    public Definition definitionOf(LiveDatabase database) {
        String statement = statementFrom(Sql.of("SHOW CREATE DATABASE ?", Sql.name(database.name())))
                .orElse("");
        try {
            return Definition.parse(statement).withUuid(database.uuid());
        } catch (NotADefinition e) {
            throw new Failure(
                    "The statement of database " + database.name() + " cannot be used: " + e.reason() + ".",
                    "Leave that database out.");
        }
    }

    /** Returns the stamps in the server's order of table names. */
    public List<TableStamp> stamps(String database) {
        return session.list(
                Sql.of(
                        "SELECT name, toString(uuid) AS id, metadata_modification_time FROM system.tables WHERE database = ? ORDER BY name",
                        database),
                row -> new TableStamp(row.string("name"), row.string("id"), row.instant("metadata_modification_time")));
    }

    public Optional<LiveObject> object(TableName name) {
        return objects(name.database(), List.of(name.table())).stream().findFirst();
    }

    /** Reads all objects of one database, including inner tables. */
    public List<LiveObject> objects(String database) {
        return objects(
                database, stamps(database).stream().map(TableStamp::table).toList());
    }

    /** Uses one query. An object that is gone, or whose statement the server withholds, is left out. */
    public List<LiveObject> objects(String database, List<String> tables) {
        if (tables.isEmpty()) {
            return List.of();
        }
        Sql query = Sql.of(
                "SELECT database, name, engine, toString(uuid) AS id, ? AS statement FROM system.tables WHERE database = ? AND name IN ?",
                laidOut(Sql.name("create_table_query")),
                database,
                tables);
        return objectsFrom(query);
    }

    /**
     * Reads the definitions of the wanted objects that exist, with one query for each database. A database's definition
     * has only its engine.
     */
    public Map<ObjectId, Definition> definitions(Collection<ObjectId> wanted) {
        var found = new HashMap<ObjectId, Definition>();
        wanted.stream()
                .filter(ObjectId::isTable)
                .collect(groupingBy(ObjectId::database, mapping(ObjectId::name, Collectors.toList())))
                .forEach((database, tables) -> objects(database, tables)
                        .forEach(object -> found.put(ObjectId.of(object.name()), object.definition())));
        wanted.stream()
                .filter(ObjectId::isGlobal)
                .map(ObjectId::group)
                .distinct()
                .forEach(group -> found.putAll(new LiveGlobals(session).read(group, unseen -> {})));
        if (wanted.stream().anyMatch(id -> id.group() == ObjectId.Group.DATABASE)) {
            databases().forEach(database -> found.put(ObjectId.ofDatabase(database.name()), database.outline()));
        }
        found.keySet().retainAll(new HashSet<>(wanted));
        return found;
    }

    /** Whether a definition from elsewhere equals the live one, after this server has formatted it in its own way. */
    public boolean matches(Definition live, Definition other) {
        if (live.isEquivalentTo(other)) {
            return true;
        }
        // The strings are replaced by numbers, so that no credential ends up in the query log.
        var strings = new HashMap<String, String>();
        Definition harmless = other.withStrings(string -> {
            String standIn = Quote.string(String.valueOf(strings.size()));
            strings.put(standIn, string);
            return standIn;
        });
        Sql query = Sql.of(
                "SELECT ? AS statement FROM (SELECT ? AS original)",
                laidOut(Sql.name("original")),
                harmless.shown(Sql.name("_")));
        return statementFrom(query)
                .flatMap(LiveSchema::tryParse)
                .map(respelled -> respelled.withStrings(standIn -> strings.getOrDefault(standIn, standIn)))
                .filter(live::isEquivalentTo)
                .isPresent();
    }

    /** Reads the views and dictionaries in all of the user's databases. */
    public List<LiveObject> viewsAndDictionaries() {
        List<String> names = LiveDatabase.namesOfLocal(databases());
        Sql query = Sql.of(
                "SELECT database, name, engine, toString(uuid) AS id, create_table_query AS statement FROM system.tables WHERE database IN ? AND (engine LIKE '%View' OR engine = 'Dictionary')",
                names);
        return names.isEmpty() ? List.of() : objectsFrom(query);
    }

    /** Whether the table exists, attached or not. It takes one query. */
    public boolean has(TableName name) {
        return detached(name).isPresent();
    }

    /** A detached table is not in {@code system.tables}, but the server still shows its statement. */
    public Optional<Definition> detached(TableName name) {
        return ServerFailure.unless(
                        ServerFailure::isOfAbsentObject, () -> statementFrom(Sql.of("SHOW CREATE TABLE ?", name)))
                .flatMap(statement -> statement.flatMap(LiveSchema::tryParse));
    }

    /**
     * Lists the detached tables, views and dictionaries of these databases. The result is empty if the server or this
     * user cannot list them.
     */
    public Optional<List<TableName>> detachedIn(List<String> databases) {
        if (databases.isEmpty()) {
            return Optional.of(List.of());
        }
        Sql query = Sql.of(
                "SELECT database, table FROM system.detached_tables WHERE database IN ? ORDER BY database, table",
                databases);
        try {
            return ServerFailure.unlessDeniedOrAbsent(() -> session.list(query, row -> row.table("table")).stream()
                    .filter(table -> !isHidden(table))
                    .toList());
        } catch (ServerFailure failure) {
            if (!failure.detail().contains("NOT_IMPLEMENTED")) {
                throw failure;
            }
            // If one database's engine cannot list detached tables, the whole query fails. So each database is asked
            // separately.
            Stream<String> each = databases.size() == 1 ? Stream.empty() : databases.stream();
            return Optional.of(each.flatMap(database -> detachedIn(List.of(database)).orElseThrow().stream())
                    .toList());
        }
    }

    /** Also checks dropped tables, which keep their UUIDs for some minutes. */
    public boolean isTaken(UUID uuid) {
        return session.exists(Sql.of(
                "SELECT 1 FROM system.tables WHERE uuid = ? UNION ALL SELECT 1 FROM system.dropped_tables WHERE uuid = ?",
                uuid,
                uuid));
    }

    private List<LiveDatabase> databases(Sql nameTest) {
        // The embedded engine wraps its Atomic default database in an Overlay, which no server could create.
        Sql query = Sql.of("""
                SELECT name, if(name = 'default' AND engine = 'Overlay', 'Atomic', engine) AS kind, toString(uuid) AS id
                FROM system.databases WHERE name ? ORDER BY name""", nameTest);
        return session.list(query, row -> new LiveDatabase(row.string("name"), row.string("kind"), uuidIn(row)));
    }

    /** Formats a statement on several lines, as in the server's metadata files. Servers before 23.11 cannot do that. */
    private Sql laidOut(Sql statement) {
        return session.server().info().isAtLeast(23, 11)
                ? Sql.of("coalesce(formatQueryOrNull(?), ?)", statement, statement)
                : statement;
    }

    private Optional<String> statementFrom(Sql query) {
        return session.first(query, row -> Quote.decode(row.bytes("statement")));
    }

    private List<LiveObject> objectsFrom(Sql query) {
        return session.list(query, LiveSchema::objectFrom).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    private static boolean isHidden(TableName table) {
        return InnerTables.isInner(table.table()) || AsideNames.matches(table.table());
    }

    private static List<TableName> innerTablesIn(Row owner) {
        String name = owner.string("name");
        var inner = new ArrayList<>(List.of(InnerTables.nameFor(name, uuidIn(owner))));
        inner.addAll(InnerTables.ofTimeSeries(name, owner.string("engine"), uuidIn(owner)));
        return inner.stream()
                .map(table -> new TableName(owner.string("database"), table))
                .toList();
    }

    private static Optional<LiveObject> objectFrom(Row row) {
        UUID uuid = uuidIn(row);
        return tryParse(Quote.decode(row.bytes("statement")))
                .map(definition -> uuid == null ? definition : definition.withUuid(uuid))
                .map(definition -> new LiveObject(row.table("name"), row.string("engine"), definition));
    }

    private static Optional<Definition> tryParse(String statement) {
        try {
            return Optional.of(Definition.parse(statement));
        } catch (NotADefinition e) {
            return Optional.empty();
        }
    }

    private static @Nullable UUID uuidIn(Row row) {
        UUID uuid = UUID.fromString(row.string("id"));
        return uuid.equals(NO_UUID) ? null : uuid;
    }
}
