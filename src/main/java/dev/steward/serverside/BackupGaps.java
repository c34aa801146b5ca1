package dev.steward.serverside;

import dev.steward.backup.Selection;
import dev.steward.backup.UnsavedData;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.rows.Mutation;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Secrets;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the server's BACKUP would leave out of a selection. It reports success all the same, so Steward looks beforehand. */
final class BackupGaps {
    private final Session session;
    private final List<LiveObject> objects;
    private final List<String> problems = new ArrayList<>();
    private final Set<Remedy> remedies = new LinkedHashSet<>();
    private final List<Note> notes = new ArrayList<>();
    private final List<TableName> patched = new ArrayList<>();
    private final List<ApplyPatches> patching = new ArrayList<>();
    private boolean savesViewTargets;

    private BackupGaps(Selection selection, List<LiveDatabase> databases, boolean applyPatches, Session session) {
        this.session = session;
        var schema = new LiveSchema(session);
        List<String> names = databases.stream()
                .filter(database -> !database.isProxy())
                .map(LiveDatabase::name)
                .toList();
        objects = names.stream()
                .flatMap(database -> schema.objects(database).stream())
                .filter(object -> selection.covers(object.name())
                        && !AsideNames.matches(object.name().table())
                        && !InnerTables.isInner(object.name().table()))
                .toList();
        Optional<List<TableName>> detached = schema.detachedIn(names);
        detached.orElse(List.of()).stream()
                .filter(selection::covers)
                .forEach(table -> add(table + " is detached.", Remedy.of("Attach it.")));
        if (detached.isEmpty()) {
            notes.add(Note.warning(UnsavedData.UNLISTED_DETACHED));
        }
        UnsavedData.unknownMutations(session).map(Note::warning).ifPresent(notes::add);
        List<TableName> buffering = objects.stream()
                .filter(UnsavedData::mayHoldRowsBack)
                .map(LiveObject::name)
                .toList();
        UnsavedData.waitingRows(buffering, session).forEach(rows -> notes.add(Note.warning(rows)));
        for (LiveObject object : objects) {
            if (object.definition().isRefreshable() && !object.definition().appendsOnRefresh()) {
                checkTargetOf(object);
            } else if (Rows.areNeverInNativeBackups(object.definition())) {
                checkEmpty(
                        Rows.holderOf(object.name(), object.definition()),
                        object.definition(),
                        "BACKUP saves no rows of " + object.name() + ", because of its engine.");
            } else if (object.definition().isMergeTree()) {
                checkChangesTo(object, applyPatches);
            }
        }
    }

    /** Looks at every node of the cluster, because each has its own mutations, patches and detached tables. */
    static BackupGaps find(
            Selection selection,
            List<LiveDatabase> databases,
            boolean applyPatches,
            OnCluster cluster,
            Session session) {
        var gaps = new BackupGaps(selection, databases, applyPatches, session);
        gaps.patched.forEach(table -> gaps.patching.add(new ApplyPatches(table, cluster, null)));
        // The nodes of a Cloud service share all their tables.
        if (cluster.isNone() || session.server().isCloud()) {
            return gaps;
        }
        try {
            var choice = new ClusterChoice(session.topology().expand(cluster.name()), Map.of());
            for (ClusterNode node : new ClusterNodes(choice, session).all()) {
                if (!node.session().equals(session)) {
                    gaps.include(new BackupGaps(selection, databases, applyPatches, node.session()), node);
                }
            }
        } catch (Failure unchecked) {
            session.job().throwIfCancelled();
            gaps.add(
                    "Steward cannot check what BACKUP would leave out on the other nodes of cluster " + cluster + ". "
                            + unchecked.problem(),
                    Remedy.of("To check their tables, Steward must reach the HTTP interface of every node."));
        }
        return gaps;
    }

    /** Refuses if the backup would lack rows, unless the user accepts that. */
    List<Note> notes(boolean accepted) {
        if (problems.isEmpty()) {
            return notes;
        }
        String problem = "The server's backup would be incomplete.\n" + String.join("\n", problems);
        if (!accepted) {
            remedies.add(Remedy.of(
                    "Or leave those tables out, or accept an incomplete backup.",
                    Action.EXCLUDE,
                    Action.ALLOW_INCOMPLETE));
            throw new Refusal(problem, remedies.stream().reduce(Remedy.NONE, Remedy::and));
        }
        return Stream.concat(Stream.of(Note.risk(problem)), notes.stream()).toList();
    }

    /** What the journal is to say of the backup. */
    String remark() {
        return problems.isEmpty() ? "" : "The backup is incomplete. " + String.join(" ", problems);
    }

    /** The steps that apply lightweight updates before the backup. */
    List<ApplyPatches> patching() {
        return patching;
    }

    /** Whether the server must be told to save the rows of the tables that refreshable views write into. */
    boolean savesViewTargets() {
        return savesViewTargets;
    }

    private void include(BackupGaps other, ClusterNode node) {
        String place = "On " + node.name() + ": ";
        other.problems.forEach(problem -> problems.add(place + problem));
        remedies.addAll(other.remedies);
        other.notes.stream()
                .filter(note -> !notes.contains(note))
                .forEach(note -> notes.add(Note.warning(place + note.text())));
        other.patched.forEach(table -> patching.add(new ApplyPatches(table, OnCluster.NONE, node)));
        savesViewTargets |= other.savesViewTargets;
    }

    private void checkTargetOf(LiveObject view) {
        Optional<TableName> named = view.definition().target();
        LiveObject target = named.isEmpty()
                ? view
                : objects.stream()
                        .filter(object -> named.get().equals(object.name()))
                        .findFirst()
                        .orElse(null);
        if (target != null && named.isPresent() && session.server().info().isAtLeast(26, 1)) {
            savesViewTargets = true;
        } else if (target != null) {
            checkEmpty(
                    target.name(),
                    target.definition(),
                    "BACKUP saves no rows of " + target.name() + ", because it is the target of a refreshable view.");
        }
    }

    private void checkEmpty(TableName table, Definition definition, String problem) {
        if (ServerFailure.unlessDenied(() -> Rows.countIn(table, definition, session))
                        .orElse(1L)
                > 0) {
            add(problem, Remedy.of("Steward's own backup can save most such rows.", Action.STEWARD_BACKUP));
        }
    }

    private void checkChangesTo(LiveObject object, boolean applyPatches) {
        TableName holder = Rows.holderOf(object.name(), object.definition());
        List<Mutation> mutations = Mutation.unfinishedOn(holder, session).orElse(List.of());
        mutations.stream()
                .filter(mutation -> mutation.changesFilesOf(object.definition()))
                .findFirst()
                .ifPresent(mutation -> add(
                        "The backup would lack a mutation of " + object.name() + " that has not finished: "
                                + Secrets.masked(mutation.command()) + ".",
                        Remedy.of("Wait until the mutations are done, or kill them.")));
        // Only a table with this setting takes lightweight updates, but the server may give it to all.
        boolean mayHavePatches = object.definition().body().contains("enable_block_number_column");
        if (ServerFailure.unlessDenied(
                        () -> PartList.of(holder, List.of(), session).hasUnappliedPatches())
                .orElse(mayHavePatches)) {
            if (applyPatches) {
                patched.add(holder);
            } else {
                add(
                        "The backup would lack the lightweight updates and deletes of " + object.name() + ".",
                        Remedy.of("Have the updates written into the parts first.", Action.APPLY_PATCHES));
            }
        }
    }

    private void add(String problem, Remedy remedy) {
        problems.add(problem);
        remedies.add(remedy);
    }
}
