package dev.steward.serverside;

import dev.steward.backup.BackupMaker;
import dev.steward.backup.Selection;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.schema.LiveDatabase;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Plans one BACKUP by the server. */
record ServerBackup(String id, OnCluster cluster, Session session) {

    private static final String BANDWIDTH = "max_backup_bandwidth";

    Plan plan(Selection selection, Location to, BackupOptions options) {
        List<LiveDatabase> touched = BackupMaker.databasesOf(session, selection);
        List<String> databases = selection.isEverything()
                ? touched.stream().map(LiveDatabase::name).toList()
                : selection.databases();
        List<TableName> tables = selection.tables().stream()
                .filter(table -> !databases.contains(table.database()))
                .toList();
        var gaps = BackupGaps.find(selection, touched, options.applyPatches(), cluster, session);
        var notes = new ArrayList<>(gaps.notes(options.allowIncomplete()));
        List<Sql> grants = Stream.concat(
                        databases.stream().map(name -> Sql.of("BACKUP ON ?.*", Sql.name(name))),
                        tables.stream().map(table -> Sql.of("BACKUP ON ?", table)))
                .toList();

        Location base = options.base();
        // Before 25.1, BACKUP takes this limit only as a setting of the request.
        boolean inStatement = session.server().info().isAtLeast(25, 1);
        Map<String, String> settings = options.bandwidth() == 0 || inStatement
                ? Map.of()
                : Map.of(BANDWIDTH, String.valueOf(options.bandwidth()));
        if (!session.cannotHave(settings).isEmpty()) {
            throw new Refusal(
                    "The profile of user " + session.server().info().user() + " does not allow this value of "
                            + BANDWIDTH + ".",
                    "Back up without a limit of your own, or ask an administrator to allow it.");
        }
        Sql sql = Sql.of(
                "BACKUP ?? TO ? SETTINGS id = ???? ASYNC",
                elementsOf(databases, tables, selection.excluded()),
                cluster,
                to.sql(),
                id,
                base == null ? Sql.of("") : Sql.of(", base_backup = ?", base.sql()),
                options.bandwidth() != 0 && inStatement
                        ? Sql.of(", max_backup_bandwidth = ?", options.bandwidth())
                        : Sql.of(""),
                Sql.of(gaps.savesViewTargets() ? ", backup_data_from_refreshable_materialized_view_targets = 1" : ""));
        String title = "Back up "
                + Amounts.some(Stream.concat(databases.stream(), tables.stream().map(TableName::toString))
                        .toList()) + " to " + to;
        if (base != null) {
            notes.add(Note.info("This backup cannot be restored without " + base + "."));
        }
        if (!settings.isEmpty()) {
            notes.add(Note.info(
                    "The statement is sent with the setting " + BANDWIDTH + " = " + options.bandwidth() + "."));
        }
        notes.add(ServerSide.GOES_ON);
        var steps = new ArrayList<Step>(gaps.patching());
        steps.add(new StartBackup(title, id, sql, settings, grants, gaps.remark()));
        return new Plan(title, session.serverId(), steps, notes);
    }

    /** The server's grammar takes a list of exceptions only at the end of the statement. */
    private Sql elementsOf(List<String> databases, List<TableName> tables, List<TableName> excluded) {
        List<TableName> exceptions = excluded.stream()
                .filter(table -> databases.contains(table.database()))
                .toList();
        List<String> partial =
                exceptions.stream().map(TableName::database).distinct().toList();
        var elements = new ArrayList<Sql>();
        tables.forEach(table -> elements.add(Sql.of("TABLE ?", table)));
        databases.stream()
                .filter(name -> !partial.contains(name))
                .forEach(name -> elements.add(Sql.of("DATABASE ?", Sql.name(name))));
        if (!partial.isEmpty()) {
            Sql others = Sql.of("SELECT name FROM system.databases WHERE name NOT IN ?", partial);
            Sql rest = partial.size() == 1
                    ? Sql.of("DATABASE ?", Sql.name(partial.get(0)))
                    : Sql.of("ALL EXCEPT DATABASES ?", Sql.names(session.strings(others)));
            elements.add(Sql.of("? EXCEPT TABLES ?", rest, Sql.join(", ", exceptions)));
        }
        return Sql.join(", ", elements);
    }
}
