package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Constraints;
import dev.steward.schema.CreatableForm;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ReplaySettings;
import dev.steward.schema.TableEngine;
import dev.steward.schema.TableSettings;
import dev.steward.schema.Ttls;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.Replication;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one change to a live table works with, named by its ID. Each is built under another name and renamed once it
 * is complete, so which of them exist tells how far the change has come. None of them merges its parts or has a TTL.
 */
public record WorkTables(UUID id) {

    /** These limits guard against a slip of the hand. What is moved here is not dropped, and what is dropped is a copy. */
    public static final Map<String, String> NO_DROP_LIMITS =
            Map.of("max_table_size_to_drop", "0", "max_partition_size_to_drop", "0", "max_parts_to_move", "1000000");

    public static WorkTables fresh() {
        return new WorkTables(UUID.randomUUID());
    }

    /** The live rows as they were when the change was confirmed. */
    public TableName snapshot() {
        return named("snapshot");
    }

    /** The rows that the change puts into the live table, by which undo tells them from later ones. */
    public TableName restored() {
        return named("restored");
    }

    /** The rows that were inserted during the work, and left the live table with the old ones. */
    public TableName carried() {
        return named("carried");
    }

    /** The rows of {@link #carried} that have yet to go back into the live table. */
    public TableName late() {
        return named("late");
    }

    /** An empty table that is created just before rows are inserted into the live table. After a crash it shows that the INSERT may have run. */
    public TableName sent() {
        return named("sent");
    }

    /** The rows that a repair has added to the partitions that it replaced, in a table whose merges combine the rows of a key. */
    public TableName putBack() {
        return named("put_back");
    }

    /** Links to the parts that are being dropped from a replicated table. It is no copy, because some of them may be gone from there. */
    public TableName leaving() {
        return named("leaving");
    }

    /** The partitions that were taken out of the live table. */
    public TableName replaced() {
        return AsideNames.in(AsideNames.DATABASE, id);
    }

    /** All but {@link #replaced} and {@link #leaving}, which hold rows of the user's. */
    public List<TableName> copies() {
        return List.of(snapshot(), restored(), carried(), late(), sent(), putBack());
    }

    /** Parts can be linked into such a table. */
    public static Definition shapeFor(Definition table, Session session) {
        boolean shared = TableEngine.of(table).family() == TableEngine.Family.SHARED;
        return shapeFor(table, shared ? null : TableEngine.Family.PLAIN, session);
    }

    /** Parts can also move between such a table and the live one. */
    public static Definition movableShapeFor(Definition table, Session session) {
        return shapeFor(table, null, session);
    }

    /** Does nothing if the table is there. An insert that an earlier attempt left running cannot reach the new one. */
    public void build(TableName name, Definition shape, Consumer<TableName> filling, Session session) {
        build(name, null, shape, filling, session);
    }

    public void build(
            TableName name, @Nullable UUID uuid, Definition shape, Consumer<TableName> filling, Session session) {
        if (exists(name, session)) {
            return;
        }
        drop(drafts(session), session);
        TableName draft = newDraft();
        create(draft, uuid, shape, session);
        filling.accept(draft);
        session.execute(Sql.of("RENAME TABLE ? TO ?", draft, name));
    }

    /** A name for a table that is dropped with the incomplete ones. */
    public TableName newDraft() {
        return new TableName(
                AsideNames.DATABASE,
                draftPrefix() + UUID.randomUUID().toString().substring(0, 8));
    }

    public static void create(TableName name, @Nullable UUID uuid, Definition shape, Session session) {
        ReplaySettings.applyTo(session).execute(shape.create(Sql.of("?", name), uuid));
    }

    /** Parts are linked, which takes neither time nor space until the original merges them. */
    public static void copy(
            TableName from, Definition definition, List<String> partitions, TableName into, Session session) {
        if (!definition.isMergeTree()) {
            copying(session).execute(inserting(from, into, Rows.storedColumns(definition)));
        } else if (!partitions.isEmpty()) {
            session.patiently().execute(linking(from, partitions, into));
        }
    }

    /** The same, for all partitions. */
    public static void copyAll(TableName from, Definition definition, TableName into, Session session) {
        copy(from, definition, PartList.of(from, List.of(), session).partitions(), into, session);
    }

    static Sql linking(TableName from, List<String> partitions, TableName into) {
        return altering(into, partitions, id -> Sql.of("ATTACH PARTITION ID ? FROM ?", id, from));
    }

    public static Sql inserting(TableName from, TableName into, List<String> columns) {
        return Sql.of("INSERT INTO ? (?)\nSELECT ? FROM ?", into, Sql.names(columns), Sql.names(columns), from);
    }

    /** No materialized view fires for a partition that is moved. */
    public static Sql moving(TableName from, List<String> partitions, TableName into) {
        return altering(from, partitions, id -> Sql.of("MOVE PARTITION ID ? TO TABLE ?", id, into));
    }

    /** Creates an empty table whose existence is the information. Its engine is the one that a user is most likely to be granted. */
    static Sql creatingMarker(TableName name) {
        return Sql.of("CREATE TABLE ? (unused UInt8) ENGINE = MergeTree ORDER BY unused", name);
    }

    public static String commentOf(TableName table, Session session) {
        String query = "SELECT comment FROM system.tables WHERE database = ? AND name = ?";
        return session.strings(Sql.of(query, table.database(), table.table())).get(0);
    }

    /** The session for copying rows from one table into another, as they are and in their order. */
    public static Session copying(Session session) {
        return LosslessSettings.writing(LosslessSettings.readingInOrder(session));
    }

    public static boolean exists(TableName name, Session session) {
        return new LiveSchema(session).has(name);
    }

    public static void drop(List<TableName> names, Session session) {
        for (TableName name : names) {
            FoundTable.at(name, session).ifPresent(found -> {
                found.attach(OnCluster.NONE, session);
                session.uncancellable()
                        .patiently()
                        .preferring(NO_DROP_LIMITS)
                        .execute(Sql.of("DROP TABLE ? SYNC", name));
            });
        }
    }

    /** The tables that interrupted attempts have left incomplete. */
    public List<TableName> drafts(Session session) {
        String query = "SELECT database, name FROM system.tables WHERE database = ? AND startsWith(name, ?)";
        return session.list(Sql.of(query, AsideNames.DATABASE, draftPrefix()), row -> row.table("name"));
    }

    private static Sql altering(TableName table, List<String> partitions, Function<String, Sql> command) {
        return Sql.of(
                "ALTER TABLE ?\n?",
                table,
                Sql.join(",\n", partitions.stream().map(command).toList()));
    }

    private static Definition shapeFor(Definition table, TableEngine.@Nullable Family family, Session session) {
        if (!table.isMergeTree()) {
            return BareTable.of(table);
        }
        Definition own = Replication.fit(Constraints.without(Ttls.without(table)), family, UUID.randomUUID(), false);
        return CreatableForm.forServer(TableSettings.with(own, TableSettings.MERGE_LIMIT, "0"), session);
    }

    private String draftPrefix() {
        return named("draft").table() + "_";
    }

    private TableName named(String role) {
        return new TableName(
                AsideNames.DATABASE, "_" + role + "_" + id.toString().replace("-", ""));
    }
}
