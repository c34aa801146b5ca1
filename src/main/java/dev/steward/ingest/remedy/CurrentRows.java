package dev.steward.ingest.remedy;

import dev.steward.clickhouse.Reach;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.ingest.table.Column;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.ReplicaStatus;
import dev.steward.table.Replicas;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Plans a view that shows each key's newest row, unless that is a delete. */
public record CurrentRows(CdcTable table, Request request, Session session) {

    /**
     * What the user chooses.
     *
     * @param key the columns that identify a row of an append table; empty to use its sorting key
     * @param cluster empty for this server only
     */
    public record Request(TableName view, List<String> key, OnCluster cluster) {

        public Request {
            key = key.stream().distinct().toList();
        }

        public static TableName usualName(TableName table) {
            return new TableName(table.database(), table.table() + "_current");
        }
    }

    private static final Remedy NAME_THE_KEY = Remedy.of("Name the columns of the source's key.", Action.SOURCE_KEY);
    private static final Remedy OTHER_DATABASE = Remedy.of("Put the view in a database that is not Replicated.");
    private static final Remedy NODE_BY_NODE =
            Remedy.of("Connect to each node in turn, and create the view there without naming a cluster.");
    private static final Remedy SHARD_BY_SHARD = Remedy.of(
            "Name a cluster that has all replicas of this shard and no other shard. If there is none, add one to the servers' configuration. Repeat this for each shard, connected to one of its nodes.",
            Action.ON_CLUSTER);
    private static final Sql VERSION_COLUMN = Sql.name("_steward_version");
    private static final int FROM_FILL = 0;
    private static final int FROM_FEED = 1;

    public static Plan plan(TableName name, Request request, Server server, Job job) {
        job.begin("Planning the view");
        Session session = server.pinnedSession(job);
        var planner = new CurrentRows(CdcTables.named(name, session), request, session);
        planner.requireUsable();
        return planner.table.isUpsert() ? planner.overUpserts() : planner.overAppends();
    }

    private void requireUsable() {
        session.requireGrant(Sql.of("SELECT ON ?", table.name()));
        if (request.view().table().isBlank()) {
            throw new BadInput(
                    "The view needs a name.", "Give a name such as " + Request.usualName(table.name()) + ".");
        }
        if (table.isUpsert() && !request.key().isEmpty()) {
            throw new BadInput("An upsert table can only be deduplicated by its sorting key.", "Leave the key out.");
        }
        List<String> columns = table.columns().stream().map(Column::name).toList();
        for (String column : request.key()) {
            if (!columns.contains(column)) {
                throw new BadInput(
                        table.name() + " has no column " + column + ".",
                        "Its columns are " + Amounts.some(columns) + ".");
            }
        }
        if (table.key().isEmpty() && request.key().isEmpty()) {
            throw new Refusal(
                    table.name()
                            + " has ORDER BY tuple(), so Steward cannot tell which rows are versions of the same source row.",
                    table.isUpsert()
                            ? Remedy.of("Copy its rows into a table that is sorted by the source's key.")
                            : NAME_THE_KEY);
        }
        Optional<Column> toolColumn = table.toolColumnInKey();
        if (!table.isUpsert() && request.key().isEmpty() && toolColumn.isPresent()) {
            throw new Refusal(
                    "The sorting key of " + table.name() + " includes "
                            + toolColumn.get().name()
                            + ", so Steward cannot tell which rows are versions of the same source row.",
                    NAME_THE_KEY);
        }
    }

    private Plan overUpserts() {
        return planOf(
                List.of(viewOf(table.name(), hiddenFromPruning(table.partitionColumnsOutsideKey()))),
                Note.info(
                        "The view reads with FINAL, across partitions too"
                                + (table.deleteColumn().isPresent() ? ", and leaves out tombstones" : "")
                                + ". No stored row changes. If the CDC tool adds columns later, create the view again to see them."));
    }

    /**
     * The materialized view is created before the existing rows are copied, so no insert is missed. A row that arrives
     * both ways is only one more duplicate.
     */
    private Plan overAppends() {
        requireOneSetOfRows();
        TableName store = beside("_rows");
        TableName feedName = beside("_feed");
        var policies = new CopyPolicies(table.name(), List.of(store, feedName));
        policies.require(session);
        Sql columns = Sql.names(table.columns().stream().map(Column::name).toList());
        Sql key = request.key().isEmpty() ? Sql.join(", ", table.keySql()) : Sql.names(request.key());
        Optional<Column> version =
                table.version().filter(column -> new Column(column.name(), column.plainType()).isCounter());
        // The server's default Keeper path contains the new table's UUID, so it cannot clash with another table's path.
        Sql engine = Sql.of((isReplicated() ? "Replicated" : "") + "ReplacingMergeTree(?)", VERSION_COLUMN);
        var declared = new ArrayList<Sql>();
        table.columns()
                .forEach(column -> declared.add(Sql.of("? ?", column.sql(), new Sql(column.type(), column.type()))));
        declared.add(Sql.of("? Int128", VERSION_COLUMN));
        Sql definition = Sql.of(
                "(\n    ?\n)\nENGINE = ?\nORDER BY (?)\nSETTINGS allow_nullable_key = 1",
                Sql.join(",\n    ", declared),
                engine,
                key);
        Sql feed = Sql.of("TO ?\nAS ?", store, rowsWithVersion(columns, version, FROM_FEED));
        List<Step> steps = List.of(
                creating(ObjectKind.TABLE, store, definition),
                creating(ObjectKind.MATERIALIZED_VIEW, feedName, feed),
                new FillRows(
                        table,
                        store,
                        Sql.of("?, ?", columns, VERSION_COLUMN),
                        rowsWithVersion(columns, version, FROM_FILL),
                        key,
                        policies),
                viewOf(store, Sql.of(" EXCEPT (?)", VERSION_COLUMN)));
        return planOf(
                steps,
                Note.info(store + " keeps the newest row of each (" + key.text() + "), "
                        + version.map(column -> "by " + column.name()).orElse("by the order of inserts")
                        + ". It is filled with the "
                        + Amounts.count(table.size().rows(), "existing row") + ", which takes up to "
                        + Amounts.bytes(table.size().bytes()) + ". " + table.name() + " keeps its history."),
                Note.warning(
                        "Each insert into " + table.name()
                                + " will also run the materialized view. If that view fails, for example after a column is dropped, the insert fails too. Columns that the CDC tool adds later are not copied."));
    }

    /**
     * Only this node copies the existing rows, and a materialized view sees only the inserts of its own node. So the
     * objects must be created on the nodes that share this node's rows, and on no others.
     */
    private void requireOneSetOfRows() {
        String database = request.view().database();
        String databaseEngine = new LiveSchema(session).engineOf(database);
        boolean byDatabase = databaseEngine.equals("Replicated");
        OnCluster cluster = request.cluster();
        if (!cluster.isNone()) {
            cluster = new OnCluster(session.topology().expand(cluster.name()));
            session.topology().require(cluster.name());
        } else if (byDatabase && !session.topology().visible()) {
            throw new Refusal(
                    "This user may not see the nodes of the Replicated database " + database + ".",
                    "Ask an administrator for: GRANT SELECT ON system.clusters");
        }
        Reach reach = Replicas.reachOf(database, databaseEngine, cluster, session);
        Remedy inTurn = isReplicated() ? SHARD_BY_SHARD : NODE_BY_NODE;
        Remedy remedy = byDatabase ? OTHER_DATABASE.and(inTurn) : inTurn;
        if (reach.sharded() || (!reach.isOneNode() && table.engine().family() == TableEngine.Family.PLAIN)) {
            throw new Refusal(
                    "The view would be created on every node of " + reach.words() + ", but only this node's rows of "
                            + table.name() + " would be copied.",
                    remedy);
        }
        if (isReplicated() && ((cluster.isNone() && !byDatabase) || reach.replicas() < replicas())) {
            throw new Refusal(
                    table.name() + " is replicated, and the view would not be created on every replica."
                            + " It would miss the rows that are inserted through the others.",
                    remedy);
        }
    }

    private long replicas() {
        return ReplicaStatus.of(table.name(), session).map(ReplicaStatus::total).orElse(0L);
    }

    private boolean isReplicated() {
        return table.engine().family() == TableEngine.Family.REPLICATED;
    }

    /**
     * The fill can write an old row after the feed has written a newer row with the same version, or with none. So the
     * stored version is twice the tool's, plus one for a row from the feed.
     */
    private Sql rowsWithVersion(Sql columns, Optional<Column> version, int origin) {
        Sql number = version.map(column -> Sql.of("ifNull(?, 0) * 2 + ?", column.asInt128(), origin))
                .orElse(Sql.of("toInt128(?)", origin));
        return Sql.of("SELECT ?, ? AS ? FROM ?", columns, number, VERSION_COLUMN, table.name());
    }

    /**
     * The view sets do_not_merge_across_partitions_select_final itself, because some deployments turn it on for
     * everybody.
     */
    private Step viewOf(TableName source, Sql columnModifier) {
        Sql live = table.deleteColumn().isEmpty() ? Sql.of("") : Sql.of("\nWHERE NOT ?", table.isDeleted());
        Sql select = Sql.of("SELECT *? FROM ? FINAL?", columnModifier, source, live);
        Sql body = Sql.of("AS ?\nSETTINGS do_not_merge_across_partitions_select_final = 0", select);
        return creating(ObjectKind.VIEW, request.view(), body);
    }

    /**
     * Before ClickHouse 26.3, a filter on a partitioning column skips partitions before FINAL runs, so older and
     * deleted rows show again. No setting prevents that, but wrapping the column in a tuple does. ClickHouse 23
     * stores an expression that begins with the tuple's bracket in a form that it cannot read again, hence materialize().
     */
    private static Sql hiddenFromPruning(List<Column> columns) {
        List<Sql> wrapped = columns.stream()
                .map(Column::sql)
                .map(column -> Sql.of("tupleElement(materialize((?, _partition_id)), 1) AS ?", column, column))
                .toList();
        return columns.isEmpty() ? Sql.of("") : Sql.of(" REPLACE (?)", Sql.join(", ", wrapped));
    }

    private Step creating(ObjectKind kind, TableName name, Sql body) {
        LiveDatabase database = new LiveSchema(session)
                .database(name.database())
                .orElseThrow(() -> new Refusal(
                        "There is no database " + name.database() + ".", "Put the view in a database that exists."));
        var step = new CreateDerivedTable(
                table, kind, name, database.acceptsUuids() ? UUID.randomUUID() : null, request.cluster(), body);
        step.requireFreeName(session);
        return step;
    }

    private TableName beside(String suffix) {
        return new TableName(request.view().database(), request.view().table() + suffix);
    }

    private Plan planOf(List<Step> steps, Note... remarks) {
        var notes = new ArrayList<>(List.of(remarks));
        if (table.isUpsert()) {
            table.toolColumnInKey()
                    .ifPresent(column -> notes.add(Note.warning("The sorting key includes " + column.name()
                            + ", so the view can show several versions of a source row, and also deleted rows.")));
        } else if (request.key().isEmpty()) {
            notes.add(Note.warning(
                            "Steward assumes that the sorting key is the source's key. The view shows only one row for each value of that key.")
                    .with(Remedy.of("If the source has another key, name its columns.", Action.SOURCE_KEY)));
        }
        boolean sharedCatalogue =
                new LiveSchema(session).engineOf(request.view().database()).equals("Replicated");
        if (table.isUpsert() && isReplicated() && request.cluster().isNone() && !sharedCatalogue) {
            notes.add(Note.warning("The table is replicated, but the view is created on this server only.")
                    .with(Remedy.of("To create the view on every replica, name the cluster.", Action.ON_CLUSTER)));
        }
        return new Plan("Create the view " + request.view(), session.serverId(), steps, notes);
    }
}
