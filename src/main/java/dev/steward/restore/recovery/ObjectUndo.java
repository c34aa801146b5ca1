package dev.steward.restore.recovery;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.plan.RowPolicyExposure;
import dev.steward.restore.plan.ViewReplacer;
import dev.steward.restore.step.aside.ReinstateObject;
import dev.steward.restore.step.aside.SetAside;
import dev.steward.restore.step.create.FindMissedInserts;
import dev.steward.restore.step.create.ModifyQuery;
import dev.steward.restore.step.create.ReplaceGlobal;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.PausedView;
import dev.steward.table.Replicas;
import dev.steward.table.Replication;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the taking back of one entry's steps on whole objects. It is asked about the last step first. */
final class ObjectUndo {
    private final JournalEntry entry;
    private final boolean repeated;
    private final Dependents dependents;
    private final Session session;

    /** The objects that the undo has set aside so far. */
    private final Set<TableName> leaving = new HashSet<>();

    private final Map<String, String> databaseEngines = new HashMap<>();

    /** By UUID, the signatures of the tables when the entry had filled them. */
    private final Map<UUID, String> signatures = new HashMap<>();

    private final Map<UUID, ObjectFacts.CreateObject> creations = new HashMap<>();

    /** An undo is repeated if an earlier attempt at it was cut off. */
    ObjectUndo(JournalEntry entry, boolean repeated, Dependents dependents, Session session) {
        this.entry = entry;
        this.repeated = repeated;
        this.dependents = dependents;
        this.session = session;
        entry.factsOf(ObjectFacts.CreateObject.class)
                .filter(step -> step.uuid() != null)
                .forEach(step -> creations.put(step.uuid(), step));
        creations.forEach((uuid, step) -> remember(uuid, step.signature()));
        entry.factsOf(PreparationFacts.JoinReplicas.class).forEach(step -> remember(step.uuid(), step.signature()));
        entry.factsOf(RowFacts.Publish.class).forEach(step -> remember(step.uuid(), step.signature()));
        entry.factsOf(RowFacts.MoveRows.class).forEach(step -> remember(step.uuid(), step.signature()));
    }

    /** Finds the object by its UUID, under whatever name it has now. */
    Noted<List<Step>> setAside(TableName name, UUID uuid, OnCluster cluster) {
        return FoundTable.by(uuid, session)
                // In a Memory database only the table's statement has its UUID.
                .or(() -> FoundTable.at(name, uuid, session).filter(FoundTable::attached))
                .filter(found -> !AsideNames.matches(found.name().table()) && !leaving.contains(found.name()))
                .map(found -> setAside(found, cluster))
                .orElse(Noted.of(List.of()));
    }

    boolean isLeaving(TableName name) {
        return leaving.contains(name);
    }

    List<Step> bringBack(SwapNames names, DeactivationState original) {
        Optional<FoundTable> live = FoundTable.at(names.name(), session);
        if (original.is(live)) {
            FoundTable back = live.orElseThrow();
            boolean incomplete = repeated && ReinstateObject.isIncomplete(back, original);
            return incomplete ? List.of(new ReinstateObject(names, original, back)) : List.of();
        }
        if (live.isPresent() && !leaving.contains(names.name())) {
            throw new Refusal("Another object has the name " + names.name() + " now.", "Rename it, and undo again.");
        }
        FoundTable aside = requireAside(names, original);
        return Stream.concat(
                        Stream.of(new ReinstateObject(names, original, aside)),
                        checkForMissedInserts(names.name(), aside).stream())
                .toList();
    }

    FoundTable requireAside(SwapNames names, DeactivationState original) {
        Optional<FoundTable> aside = FoundTable.at(names.aside(), session);
        if (!original.is(aside)) {
            throw new Refusal(
                    "The earlier " + names.name() + " is no longer at " + names.aside()
                            + ": it was purged, dropped or renamed.",
                    "If it was renamed, give it that name again.");
        }
        return aside.orElseThrow();
    }

    Noted<List<Step>> revertQuery(UUID uuid, ObjectFacts.ModifyView facts) {
        FoundTable view = FoundTable.by(uuid, session).orElse(null);
        if (view == null || view.definition().withBody(facts.before()).isEquivalentTo(view.definition())) {
            return Noted.of(List.of());
        }
        Definition before = view.definition().withBody(facts.before());
        if (!ModifyQuery.isPossible(view.definition(), before)) {
            throw new Refusal(
                    view.name() + " has been altered since the restore, in a way that the journal cannot keep.",
                    "Take that ALTER back first.");
        }
        List<Step> steps = List.of(new ModifyQuery(view.name(), view.definition(), before, facts.cluster()));
        boolean untouched =
                facts.digest().isEmpty() || facts.digest().equals(ReplaceGlobal.digestOf(view.definition()));
        String risk = view.name()
                + " has been altered since the restore. Undo would overwrite that change. The journal keeps the query that the view has now.";
        return untouched ? Noted.of(steps) : Noted.of(steps, Note.risk(risk));
    }

    Noted<List<Step>> revertGlobal(ObjectKind kind, String name, String earlierBody, String digest, OnCluster cluster) {
        ObjectId id = ObjectId.global(kind.group(), name);
        Definition live = new LiveSchema(session).definitions(List.of(id)).get(id);
        Definition before = earlierBody.isEmpty() ? null : new Definition(kind, List.of(name), null, earlierBody);
        if (live == null || (before != null && live.isEquivalentTo(before))) {
            return Noted.of(List.of());
        }
        boolean untouched = ReplaceGlobal.digestOf(live).equals(digest);
        // A collection's values are hidden, so a change to them would not show.
        if (kind == ObjectKind.NAMED_COLLECTION || (before == null && !untouched)) {
            return Noted.of(
                    List.of(),
                    Note.info("The " + id
                            + " stays, because it may have been changed since the restore and cannot be set aside."));
        }
        if (before == null && !cluster.isNone()) {
            return Noted.of(
                    List.of(),
                    Note.info("The " + id + " stays on all nodes of " + cluster
                            + ", because some of them may have had it before the restore."));
        }
        List<Step> steps = List.of(
                before == null
                        ? new ReplaceGlobal(id, live, null, OnCluster.NONE)
                        : ReplaceGlobal.of(id, live, before, cluster));
        String risk = "The " + id
                + " may have been changed since the restore. Undo would overwrite that change. The journal keeps the definition that it has now.";
        return untouched ? Noted.of(steps) : Noted.of(steps, Note.risk(risk));
    }

    private Noted<List<Step>> setAside(FoundTable found, OnCluster cluster) {
        TableName name = found.name();
        boolean replaced = wasSetAside(name);
        var notes = new ArrayList<Note>();
        var steps = new ArrayList<Step>();
        // A view can be paused only while its source is in place.
        for (LiveObject view : dependents.firingOn(ObjectId.of(name))) {
            creationOf(view)
                    .ifPresent(created ->
                            steps.addAll(setAside(view.name(), requireNonNull(created.uuid()), created.cluster())
                                    .addingTo(notes)));
        }
        var risks = new ArrayList<String>();
        newerRowsIn(found).ifPresent(risks::add);
        List<TableName> readers = dependents.of(ObjectId.of(name)).stream()
                .filter(reader -> creationOf(reader).isEmpty())
                .map(LiveObject::name)
                .filter(reader -> !leaving.contains(reader) && !AsideNames.matches(reader.table()))
                .toList();
        if (!readers.isEmpty() && !replaced) {
            risks.add(Amounts.some(readers) + (readers.size() == 1 ? " uses " : " use ") + name
                    + ", and would stop working.");
        }
        String engine = databaseEngines.computeIfAbsent(name.database(), new LiveSchema(session)::engineOf);
        if (!cluster.isNone() || Replication.isManaged(engine)) {
            Replicas.whyOthersAreUnchecked(found, cluster, session).ifPresent(risks::add);
        }
        SetAside aside = SetAside.of(found, engine, cluster);
        RowPolicyExposure.of(aside.names(), found.definition(), session).ifPresent(risks::add);
        if (replaced && PausedView.isNeeded(found.definition())) {
            risks.add(ViewReplacer.gapIn(name));
        }
        leaving.add(name);
        leaving.addAll(InnerTables.of(name, found.definition()));
        steps.addAll(List.of(aside, aside.detachStep()));
        risks.forEach(risk -> notes.add(Note.risk(risk)));
        return new Noted<>(steps, notes);
    }

    private boolean wasSetAside(TableName name) {
        return entry.factsOf(ObjectFacts.SetAside.class)
                .anyMatch(step -> step.names().name().equals(name));
    }

    /** Empty unless the entry has created the object, so that it leaves too. */
    private Optional<ObjectFacts.CreateObject> creationOf(LiveObject object) {
        return Optional.ofNullable(object.uuid()).map(creations::get);
    }

    /** For a materialized view that comes back after its source, because its pause can only end then. */
    private Optional<Step> checkForMissedInserts(TableName name, FoundTable view) {
        return Dependents.sourceOnceResumed(view.definition())
                .filter(this::wasSetAside)
                .flatMap(source -> entry.factsOf(PreparationFacts.DetachAside.class)
                        .filter(detached -> detached.names().name().equals(source))
                        .flatMap(detached -> Stream.ofNullable(detached.asideRows()))
                        .findFirst()
                        .map(rows -> new FindMissedInserts(name, source, () -> rows)));
    }

    private Optional<String> newerRowsIn(FoundTable found) {
        String signature = signatures.get(found.uuid());
        String consequence = " Undo would set the table aside, with those rows.";
        if (signature != null) {
            return Optional.of(found.name() + " has been written to since the restore." + consequence)
                    .filter(any -> !signature.equals(Rows.signatureOf(found.name(), found.definition(), session)));
        }
        long count = found.rows(session);
        return Optional.of(found.name() + " has " + Amounts.count(count, "row") + " now." + consequence)
                .filter(any -> count > 0);
    }

    private void remember(@Nullable UUID uuid, String signature) {
        if (uuid != null && !signature.isEmpty()) {
            signatures.put(uuid, signature);
        }
    }
}
