package dev.steward.serverside;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Has the server create the objects of a database from a backup that Steward need not be able to read, with no rows
 * and with no refresh started. {@code structure_only} cannot do that: it starts the refreshable views, which then
 * overwrite their targets from empty tables. A RESTORE starts them last, so this one is made to fail just before it
 * restores any row: it asks for a partition that one of the objects cannot have.
 *
 * @param id that of the operation which will restore the rows
 */
record DatabaseDefinitions(String database, Location from, OnCluster cluster, String id) {
    private static final Pattern MISSING = Pattern.compile("Table (.+?) does(?: not|n't) exist");

    /** The server rejects it for any object, except for a MergeTree table of which the backup has no rows. */
    private static final Sql NO_PARTITION =
            Sql.of("PARTITIONS ('Steward', 'asks', 'for', 'a', 'partition', 'that', 'no', 'table', 'has')");

    /** What the plan shows. The name of the object is known only when this runs. */
    Sql sql() {
        return Sql.join(";\n", List.of(askingForAName(0), restoring(new TableName(database, "…"), true, 0)));
    }

    void restore(Session session) {
        Session patient = session.patiently();
        var tried = new HashSet<TableName>();
        for (int round = 0; ; round++) {
            ServerFailure missing = failureOf(askingForAName(round), patient).orElse(null);
            if (!cluster.isNone()) {
                createOnOtherNodes(patient);
            }
            if (missing == null) {
                return;
            }
            TableName object = nameIn(missing).filter(tried::add).orElseThrow(() -> missing);
            if (rejectsPartition(restoring(object, false, round), patient)) {
                rejectsPartition(restoring(object, true, round), patient);
                return;
            }
        }
    }

    private void createOnOtherNodes(Session session) {
        ObjectId id = ObjectId.ofDatabase(database);
        Definition created = new LiveSchema(session).definitions(List.of(id)).get(id);
        if (created != null) {
            Sql uuid = created.uuid() == null ? Sql.of("") : Sql.of(" UUID ?", created.uuid());
            ReplaySettings.applyTo(session)
                    .execute(created.create(Sql.of("IF NOT EXISTS ???", id.sql(), uuid, cluster), null));
        }
    }

    /**
     * The server creates the database, and then names an object that it was told to find there. Only this node is asked: with ON
     * CLUSTER the nodes cannot parse {@code create_table}, and the statement would wait for them for ever.
     */
    private Sql askingForAName(int round) {
        return Sql.of(
                "RESTORE DATABASE ? FROM ? SETTINGS id = ?, structure_only = 1, create_table = 0?",
                Sql.name(database),
                from.sql(),
                idOf("name", round),
                Sql.of(cluster.isNone() ? "" : ", shard_num_in_backup = 1, replica_num_in_backup = 1"));
    }

    /** Clients may have inserted already. No row is restored here, so that does no harm. */
    private Sql restoring(TableName object, boolean withAllOthers, int round) {
        return Sql.of(
                "RESTORE TABLE ? ??? FROM ? SETTINGS id = ?, allow_non_empty_tables = 1",
                object,
                NO_PARTITION,
                withAllOthers ? Sql.of(", DATABASE ?", Sql.name(database)) : Sql.of(""),
                cluster,
                from.sql(),
                idOf(withAllOthers ? "all" : "one", round));
    }

    private Optional<TableName> nameIn(ServerFailure failure) {
        return MISSING.matcher(failure.detail())
                .results()
                .flatMap(match -> TableName.tryParse(match.group(1)).stream())
                .filter(name -> name.database().equals(database))
                .findFirst();
    }

    /** Any other failure is thrown. */
    private static boolean rejectsPartition(Sql statement, Session session) {
        Optional<ServerFailure> failure = failureOf(statement, session);
        failure.filter(any -> !any.detail().matches("(?s).*(support partitions|INVALID_PARTITION_VALUE).*"))
                .ifPresent(Failure::raise);
        return failure.isPresent();
    }

    private static Optional<ServerFailure> failureOf(Sql statement, Session session) {
        return ServerFailure.rejectionOf(() -> session.execute(statement));
    }

    private String idOf(String purpose, int round) {
        return id + "-" + round + "-" + purpose + Operation.PROBE;
    }
}
