package dev.steward.restore;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.rows.Rows;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.RowPolicies;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;

/** Plans what a restore does to one live table, view or dictionary, and says what it will cost. */
final class Replacer {
    private final RestoreRequest request;
    private final Session session;
    private final ObjectIdentities creator;
    private final Dependents dependents;
    private final EarlierRestores earlier;
    private final LiveGuard guard;
    private final List<Note> notes;
    private final LossChecks losses;

    Replacer(
            RestoreRequest request,
            Session session,
            ObjectIdentities creator,
            Dependents dependents,
            EarlierRestores earlier,
            LiveGuard guard,
            List<Note> notes) {
        this.earlier = earlier;
        this.request = request;
        this.session = session;
        this.creator = creator;
        this.dependents = dependents;
        this.guard = guard;
        this.notes = notes;
        losses = new LossChecks(request.options().acceptsLoss(), notes);
    }

    /** With no rows from the backup. */
    void withoutRows(RestoreItem object, ObjectSteps steps) {
        FoundTable live = object.liveObject();
        long rows = live.rows(session);
        boolean kept = rows > 0 && keepsRows(object, live);
        if (object.owner() != null) {
            empty(object, live, steps);
            return;
        }
        CreateObject staged = creator.staged(object, object.definition(), true, null);
        Replacement swap = swap(object, creator.builtBy(staged, object), kept);
        steps.snapshots().addAll(takingSnapshot(swap, live, rows));
        steps.publishing().add(staged);
        if (kept) {
            steps.publishing().add(swap.carrying(live.definition(), object.definition()));
        }
        steps.publishing().addAll(swap.publishing(expectation(object), guard));
    }

    /** With rows that have been loaded into a staged table. */
    void withRows(RestoreItem object, RowLoad load, StagingTable built, ObjectSteps steps) {
        if (object.isAppended()) {
            append(object, load, built, steps);
            return;
        }
        requireReplaceable(object, load);
        if (object.isFilledInPlace()) {
            inPlace(
                    object,
                    built,
                    load.mode() == RowLoad.Mode.PARTITIONS ? load.partitions() : List.of(),
                    load.liveRows(),
                    steps);
            return;
        }
        Replacement swap = swap(object, built, false);
        steps.snapshots().addAll(takingSnapshot(swap, object.liveObject(), load.liveRows()));
        steps.publishing().addAll(swap.publishing(expectation(object), guard));
    }

    /** Replaces these partitions, or else all, in the live table or in the view's inner table. */
    void inPlace(RestoreItem object, StagingTable built, List<String> partitions, long liveRows, ObjectSteps steps) {
        FoundTable holder = holderOf(object);
        requireOneServer(object, holder);

        Replacement moves = Replacement.of(
                built.site(), holder, built.asIncoming(), partitions, Replacement.LiveRows.LEAVE, losses.accepted());
        steps.snapshots().addAll(takingSnapshot(moves, holder, liveRows));
        steps.publishing()
                .addAll(moves.publishing(
                        ReplacementPreconditions.of(
                                object.target().table(),
                                holder.definition(),
                                holder.definition(),
                                List.of(),
                                dependents),
                        guard));
    }

    /** Takes all rows out of an inner table. */
    void empty(RestoreItem object, FoundTable holder, ObjectSteps steps) {
        CreateObject staged = creator.staged(object, holder.definition(), false, null);
        steps.publishing().add(staged);
        inPlace(object, creator.builtBy(staged, object), List.of(), holder.rows(session), steps);
    }

    FoundTable holderOf(RestoreItem object) {
        FoundTable live = object.liveObject();
        return live.definition().kind() == ObjectKind.TABLE
                ? live
                : FoundTable.required(Rows.holderOf(live.name(), live.definition()), session);
    }

    /** Parts are moved, which fires no view. Any other engine takes rows only by an insert. */
    void requireNoViewFires(TableName name, Definition storage) {
        if (!TableEngine.of(storage).isMergeTree() && dependents.anyFiresOn(ObjectId.of(name))) {
            losses.require("The rows can only be inserted into " + name
                    + ", so its materialized views would process them again.");
        }
    }

    void requireReplaceable(RestoreItem object, RowLoad load) {
        if (load.liveRows() > 0
                && load.mode() == RowLoad.Mode.WHOLE
                && request.options().keepsLiveRows()) {
            throw new Refusal(
                    "The backup has rows of " + object.target()
                            + ", and they would take the place of those that you want to keep.",
                    Remedy.of(
                            "Restore its definition alone, or add the backup's rows to it.",
                            Action.SCHEMA_ONLY,
                            Action.APPEND));
        }
        if (isSharded(load.storage())) {
            throw new Refusal(
                    "The backup's rows of " + object.target()
                            + " would reach only this server, and the table would be replaced on all of "
                            + request.cluster() + ".",
                    "Restore each shard from its own backup, naming a cluster of that shard's replicas.");
        }
    }

    /** For a live object that has rows and gets none from the backup. False if the user wants it empty. */
    boolean keepsRows(RestoreItem object, FoundTable holder) {
        TableName name = object.target().table();
        if (request.options().ifNoRows() == RestoreOptions.IfNoRows.EMPTY) {
            return false;
        }
        if (!request.options().keepsLiveRows()) {
            throw new Refusal(
                    "The live " + name + " has rows, and the restore brings none.",
                    Remedy.of(
                            "Choose to carry them into the restored definition, or an empty table.",
                            Action.KEEP_ROWS,
                            Action.EMPTY));
        }
        Definition live = object.liveObject().definition();
        Definition wanted = object.definition();
        List<String> carried = Rows.sharedColumns(live, wanted);
        if (carried.isEmpty()
                || !Rows.canBeSelected(live)
                || !Rows.canBeSelected(wanted)
                || live.engine().equals("TimeSeries")
                || isSharded(wanted)) {
            throw new Refusal(
                    "The rows of " + name
                            + " cannot be carried: no column can be selected from the one and stored in the other, or the rows are spread over a cluster.",
                    Remedy.of("Replace it empty, and copy the rows from the table that is set aside.", Action.EMPTY));
        }
        List<String> gone = Rows.storedColumns(live).stream()
                .filter(column -> !carried.contains(column))
                .toList();
        if (!gone.isEmpty()) {
            notes.add(Note.warning("These columns of " + name + " go, and stay only in the table that is set aside: "
                    + String.join(", ", gone) + "."));
        }
        losses.ofCarrying(name, holder.name(), live, wanted, carried, session);
        return true;
    }

    /** Returns those that the swap is to ask the server about. */
    List<LiveObject> checkDependents(RestoreItem object) {
        List<LiveObject> readers = dependents.untouched(object.target());
        readers.forEach(reader -> losses.ofDependent(
                reader,
                object.target().table(),
                ParsedDefinition.of(object.liveObject().definition()),
                ParsedDefinition.of(object.definition())));
        return losses.accepted() ? List.of() : readers;
    }

    void requireAllReplicas(RestoreItem object) {
        if (!creator.databaseEngineOf(object).equals("Replicated")) {
            Replicas.requireAll(
                    object.target().table(),
                    TableEngine.of(object.liveObject().definition()),
                    request.cluster(),
                    session);
        }
    }

    static Note leaving(String place, long rows) {
        return rows == 0
                ? Note.info("There are no rows in " + place
                        + " now. Rows that are inserted after you confirm stay in the table.")
                : Note.warning(
                        "The " + Amounts.count(rows, "live row") + " of " + place
                                + " will leave the table, including any that are newer than the backup. They are set aside until you purge them. Rows that are inserted after you confirm stay in the table.");
    }

    /** It also says what becomes of the live rows. */
    private List<Step> takingSnapshot(Replacement replacement, FoundTable live, long rows) {
        String place = (replacement.scope().isEmpty()
                        ? ""
                        : replacement.scope().size() == 1 ? "that partition of " : "those partitions of ")
                + replacement.site().name();
        Optional<TableName> adopted = earlier.snapshotFor(replacement, live.definition());
        if (replacement.liveRows() == Replacement.LiveRows.KEPT) {
            notes.add(Note.info("The " + Amounts.count(rows, "live row") + " of " + place
                    + " will be carried over, and so will any that are inserted during the work."));
        } else if (adopted.isPresent()) {
            notes.add(
                    Note.warning(
                            "Of the " + Amounts.count(rows, "live row") + " of " + place
                                    + ", those that were there at the earlier attempt will leave the table, including any that are newer than the backup. Rows that have been inserted since stay. To replace those too, undo that attempt first."));
        } else if (Rows.areIn(live.definition())) {
            notes.add(leaving(place, rows));
        }
        return replacement.takingSnapshot(live.definition(), adopted.orElse(null), guard, session);
    }

    private void append(RestoreItem object, RowLoad load, StagingTable built, ObjectSteps steps) {
        FoundTable holder = holderOf(object);
        Definition storage = holder.definition();
        MoveRows move = built.movingInto(object.liveObject().definition(), load);
        boolean inParts = TableEngine.of(storage).isMergeTree();
        requireNoViewFires(object.target().table(), storage);
        guard.lock(holder.name());
        List<String> partitions = inParts
                        && !load.partitions().contains("")
                        && !ZoneShift.differs(request.backup().rows().timeZone(), session)
                ? load.partitions()
                : List.of();
        steps.snapshots()
                .add(new TakeSnapshot(
                        new LiveRowsSnapshot(built.work(), holder.name(), partitions),
                        storage,
                        null,
                        null,
                        false,
                        guard.pause()));
        if (Rows.keepTheirValues(storage)) {
            steps.publishing()
                    .addAll(List.of(new KeepRestoredRows(move.work(), built.site(), inParts), move, move.hiding()));
            notes.add(Note.info("A copy of the rows that are appended to " + object.target()
                    + " is set aside until you purge it. Undo needs it."));
        } else {
            steps.publishing().add(move);
            notes.add(Note.warning("This cannot be undone: the merges or the TTL of " + object.target()
                    + " change rows, so the appended ones could not be found again."));
        }
    }

    private Replacement swap(RestoreItem object, StagingTable built, boolean kept) {
        FoundTable live = object.liveObject();
        TableName name = live.name();
        if (creator.databaseEngineOf(object).equals("Memory")) {
            throw SetAside.inMemoryDatabase(name);
        }
        requireAllReplicas(object);
        RowPolicyExposure.of(built.site(), live.definition(), () -> RowPolicies.read(session), session)
                .ifPresent(losses::require);
        Replacement.LiveRows rows = Replacement.LiveRows.between(live.definition(), object.definition(), kept);
        if (Rows.areIn(live.definition())) {
            requireOneServer(object, live);
            if (rows == Replacement.LiveRows.NONE) {
                losses.require("Rows that are inserted into " + name
                        + " during the work cannot be carried into the restored table, and would be set aside.");
            }
        }
        notes.add(Note.info("The live " + name + " is kept as " + built.site().aside() + " until you purge it."
                + (live.definition().uuid() == null ? " Its database has no UUIDs, so undo is then by hand." : "")));
        return Replacement.of(built.site(), live, built.asIncoming(), null, rows, losses.accepted());
    }

    private ReplacementPreconditions expectation(RestoreItem object) {
        return ReplacementPreconditions.of(
                object.target().table(),
                object.liveObject().definition(),
                object.definition(),
                checkDependents(object),
                dependents);
    }

    private void requireOneServer(RestoreItem object, FoundTable holder) {
        Replicas.whyNotWatched(holder, request.cluster(), creator.databaseEngineOf(object), session)
                .ifPresent(losses::require);
    }

    private boolean isSharded(Definition table) {
        return !request.cluster().isEmpty()
                && (TableEngine.of(table).family() == TableEngine.Family.PLAIN
                        || session.first(
                                        Sql.of(
                                                "SELECT 1 FROM system.clusters WHERE cluster = ? AND shard_num > 1",
                                                request.cluster()),
                                        row -> true)
                                .isPresent());
    }
}
