package dev.steward.schema;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Reads what belongs to a whole server: SQL functions, named collections and workloads. */
public final class LiveGlobals {
    /** Objects from the server's configuration have no CREATE statement, and are left out. */
    private static final Map<ObjectId.Group, String> SOURCES = Map.of(
            ObjectId.Group.FUNCTION, "SELECT name, create_query FROM system.functions",
            ObjectId.Group.NAMED_COLLECTION, "SELECT name, create_query FROM system.named_collections",
            ObjectId.Group.WORKLOAD,
                    "SELECT name, create_query FROM system.workloads UNION ALL SELECT name, create_query FROM system.resources");

    public static final List<ObjectId.Group> GROUPS =
            List.of(ObjectId.Group.FUNCTION, ObjectId.Group.NAMED_COLLECTION, ObjectId.Group.WORKLOAD);

    private final Session session;

    public LiveGlobals(Session session) {
        this.session = session;
    }

    /**
     * Reads all objects of one group.
     *
     * @param unseen gets a sentence for each reason that objects may be missing
     */
    public SortedMap<ObjectId, Definition> read(ObjectId.Group group, Consumer<String> unseen) {
        var found = new TreeMap<ObjectId, Definition>();
        try {
            Sql query = Sql.of("SELECT * FROM (" + SOURCES.get(group) + ") WHERE create_query != ''");
            session.map(query, row -> row.string("name"), row -> Quote.decode(row.bytes("create_query")))
                    .forEach((name, statement) -> {
                        try {
                            found.put(ObjectId.global(group, name), Definition.parse(statement));
                        } catch (NotADefinition e) {
                            unseen.accept("The statement of " + group.noun() + " " + name + " cannot be used: "
                                    + e.reason() + ".");
                        }
                    });
            if (group == ObjectId.Group.NAMED_COLLECTION && session.lacksGrant(Sql.of("SHOW NAMED COLLECTIONS ON *"))) {
                unseen.accept(
                        "This user may not see every named collection. Ask an administrator to run: GRANT SHOW NAMED COLLECTIONS ON *");
            }
        } catch (ServerFailure failure) {
            switch (failure.kind()) {
                case MISSING_GRANT ->
                    unseen.accept("This user may not list the " + group.noun() + "s. "
                            + failure.remedy().advice());
                case UNKNOWN_COLUMN ->
                    unseen.accept("This server is too old to show the statements of its " + group.noun() + "s.");
                // The server is too old to have this kind of object.
                case UNKNOWN_TABLE -> {}
                default -> throw failure;
            }
        }
        return found;
    }
}
