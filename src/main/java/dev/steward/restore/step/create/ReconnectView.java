package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStatements;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import java.util.List;

/**
 * Makes a live materialized view listen to its source's name again. When a table of that name is renamed, the server moves the view's
 * trigger along, though the view's query still has the old name.
 */
public final class ReconnectView extends AcknowledgedStatements {
    private final TableName view;
    private final TableName source;

    private ReconnectView(TableName view, TableName source) {
        super(
                "Connect " + view + " to " + source + " again",
                List.of(Sql.of("DETACH TABLE ? SYNC", view), Sql.of("ATTACH TABLE ?", view)),
                Sql.of("DROP VIEW, CREATE VIEW ON ?", view),
                new PreparationFacts.CheckViews());
        this.view = view;
        this.source = source;
    }

    /** One step for each view of these absent tables that listens to another table, and is not being restored itself. */
    public static List<ReconnectView> allFor(List<TableName> sources, Dependents dependents, Session session) {
        return sources.stream()
                .flatMap(source -> dependents.firingOn(ObjectId.of(source)).stream()
                        .filter(dependents.untouched(ObjectId.of(source))::contains)
                        .map(LiveObject::name)
                        .filter(view -> listensToAnyTable(view, session))
                        .map(view -> new ReconnectView(view, source)))
                .toList();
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
