package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStatements;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.table.Replication;
import java.util.List;

/**
 * Makes a live materialized view listen to its source's name again. When a table of that name is renamed, the server moves the view's
 * trigger along, though the view's query still has the old name.
 */
public final class ReconnectView extends AcknowledgedStatements {
    private final TableName view;
    private final TableName source;

    private ReconnectView(TableName view, TableName source, List<Sql> statements) {
        super(
                "Connect " + view + " to " + source + " again",
                statements,
                Sql.of("DROP VIEW, CREATE VIEW ON ?", view),
                new PreparationFacts.CheckViews());
        this.view = view;
        this.source = source;
    }

    /** One step for each view of this absent table that listens to another table. */
    public static List<ReconnectView> allFor(
            TableName source, Dependents dependents, OnCluster cluster, Session session) {
        return dependents.firingOn(ObjectId.of(source)).stream()
                .map(LiveObject::name)
                .filter(view -> listensToAnyTable(view, session))
                .map(view -> new ReconnectView(view, source, statementsFor(view, cluster, session)))
                .toList();
    }

    /** A Replicated database detaches only permanently, and passes both statements on to its replicas. */
    private static List<Sql> statementsFor(TableName view, OnCluster cluster, Session session) {
        return Replication.isManaged(new LiveSchema(session).engineOf(view.database()))
                ? List.of(Sql.of("DETACH TABLE ? PERMANENTLY SYNC", view), Sql.of("ATTACH TABLE ?", view))
                : List.of(Sql.of("DETACH TABLE ?? SYNC", view, cluster), Sql.of("ATTACH TABLE ??", view, cluster));
    }

    public TableName view() {
        return view;
    }

    public TableName source() {
        return source;
    }

    @Override
    public String afterInterruption() {
        return "If " + view + " is detached now, attach it. Then repeat the undrop or the restore at once.";
    }

    private static boolean listensToAnyTable(TableName view, Session session) {
        String query =
                "SELECT 1 FROM system.tables WHERE has(arrayZip(dependencies_database, dependencies_table), (?, ?)) LIMIT 1";
        return session.exists(Sql.of(query, view.database(), view.table()));
    }
}
