package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.restore.compare.CopyChecks;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RestoreWork;
import dev.steward.restore.compare.ServerRestoredRows;
import dev.steward.restore.plan.PlanContext;
import dev.steward.restore.plan.RestorePlanner;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.step.DropCopies;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.WorkDatabase;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.create.ReplaceGlobal;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.RowPolicies;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Secrets;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A table that the server's own RESTORE stages. It is put in place by the same planner as any other restored table. */
public record ServerRestoredTable(ServerSideFacts.StagedTable facts) {
    /** The cluster is empty for this server only. */
    public static ServerRestoredTable of(
            TableName name, boolean isCopy, LiveDatabase database, OnCluster cluster, Session session) {
        TableName aside =
                AsideNames.forObjectIn(name.database(), database.engine(), ObjectKind.TABLE, UUID.randomUUID());
        String replaces = new LiveSchema(session)
                .object(name)
                .map(live -> digestOf(live.definition()))
                .orElse("");
        var names = new SwapNames(name, aside, cluster);
        return new ServerRestoredTable(new ServerSideFacts.StagedTable(names, UUID.randomUUID(), replaces, isCopy));
    }

    public SwapNames names() {
        return facts.names();
    }

    /** The plan of the step that has the server begin. Rows that the live table gets from then on will stay in it. */
    public Plan starting(Step restoring, TableName source, List<Note> notes, boolean acceptLoss, Session session) {
        TableName name = names().name();
        var guard = new LiveGuard();
        var steps = new ArrayList<Step>(List.of(new WorkDatabase(names().cluster())));
        FoundTable.at(name, session).filter(FoundTable::attached).ifPresent(live -> {
            var rows = ReplacementFacts.LiveRows.between(live.definition(), live.definition(), false);
            var work = new WorkTables(facts.work());
            var replacement = Replacement.of(work, names(), live, DeactivationState.known(null), null, rows, false);
            steps.addAll(replacement.takingSnapshot(live.definition(), guard, session));
        });
        steps.add(restoring);
        var all = new ArrayList<>(notes);
        if (facts.copy()) {
            all.addAll(CopyChecks.ofPolicies(source, name, true, RowPolicies.read(session)));
        }
        return new Plan(restoring.description(), session.serverId(), steps, Losses.require(all, acceptLoss))
                .guardedBy(guard)
                .withSubjects(steps.stream().collect(toMap(step -> step, step -> Subject.of(name))));
    }

    /** Renames it, or swaps it with the live table. */
    public Plan placing(RestoreOptions options, Session session) {
        RestoreItem item = asItem(session);
        var rows = (ServerRestoredRows) requireNonNull(item.rows());
        var notes = new ArrayList<>(onContents(item, rows));
        var guard = new LiveGuard();
        var context = new PlanContext(
                options,
                names().cluster(),
                Map.of(),
                Map.of(),
                RestoreWork.ofTable(item, session),
                (replacement, live) -> Optional.empty(),
                guard,
                session);
        List<Step> uselessSnapshot = rows.hasSnapshot()
                ? List.of()
                : DropCopies.left(new WorkTables(facts.work()), session).stream()
                        .toList();
        List<Step> steps = new RestorePlanner(context).plan().addingTo(notes).with(uselessSnapshot);
        String title = "Put the restored " + names().name() + " in place";
        return new Plan(title, session.serverId(), steps, Losses.require(notes, options.acceptsLoss()))
                .changing(List.of(item.forReview()))
                .guardedBy(guard);
    }

    private RestoreItem asItem(Session session) {
        var schema = new LiveSchema(session);
        TableName aside = names().aside();
        Definition restored = schema.object(aside)
                .map(LiveObject::definition)
                .orElseThrow(() -> new Refusal(
                        aside + " is not there, or is closed.",
                        Remedy.of(
                                "It may have been put in place or purged. If it is closed, open it.",
                                Action.OPEN_ASIDE,
                                aside.toString())));
        Definition live =
                schema.object(names().name()).map(LiveObject::definition).orElse(null);
        if (live != null && (live.kind() != ObjectKind.TABLE || restored.kind() != ObjectKind.TABLE)) {
            throw new Refusal("Only a table can be swapped with a table.", "Purge " + aside + ".");
        }
        boolean hasSnapshot = live != null
                && facts.replaces().equals(digestOf(live))
                && WorkTables.exists(new WorkTables(facts.work()).snapshot(), session);
        long staged = new FoundTable(aside, restored, true).rows(session);
        long liveRows = live == null ? 0 : new FoundTable(names().name(), live, true).rows(session);
        UUID work = hasSnapshot ? facts.work() : UUID.randomUUID();
        var rows = new ServerRestoredRows(names(), restored, staged, liveRows, work, hasSnapshot);
        ObjectId id = ObjectId.of(names().name());
        RestoreItem item = RestoreItem.of(id, id, restored, live, schema);
        return item.with(item.differs() ? item.presence() : Presence.OTHER_ROWS, rows);
    }

    /** Steward could not look into the backup, so only now does it see what the server has restored. */
    private List<Note> onContents(RestoreItem item, ServerRestoredRows rows) {
        Definition restored = item.definition();
        var notes = new ArrayList<Note>();
        if (facts.copy() && List.of("Buffer", "Distributed", "Alias").contains(restored.engine())) {
            notes.add(Losses.note("Rows that are inserted into " + item.target()
                    + " would go to the same table as those of the original: ENGINE = "
                    + Secrets.masked(TableEngine.of(restored).text()) + "."));
        }
        if (item.live() == null && Rows.areNeverInNativeBackups(restored)) {
            notes.add(Note.warning(item.target() + " comes back empty: the server's BACKUP saves no rows of a "
                    + restored.engine() + " table."));
        }
        if (item.live() != null && !facts.replaces().equals(digestOf(item.live()))) {
            notes.add(Losses.note(item.target()
                    + " has been created, replaced or altered since the server began to restore it. All its "
                    + Amounts.count(rows.liveRows(), "row")
                    + " would be set aside, including those that were inserted since then."));
        }
        if (rows.rows() == 0 && rows.liveRows() > 0) {
            notes.add(
                    Losses.note(
                            "The server has restored no rows of " + item.target()
                                    + ", and the live table has some. Its BACKUP never saves the rows of Join, Set, File and EmbeddedRocksDB tables, and often not those of a refreshable view's target."));
        }
        return notes;
    }

    private static String digestOf(Definition table) {
        return table.uuid() + "/" + ReplaceGlobal.digestOf(table);
    }
}
