package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.TableName;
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

/** Takes back a restore, or the undoing of one. It goes by what the server holds now, and drops nothing that was ever live. */
public final class RestoreUndo {
    private static final Set<String> KINDS = Set.of(
            CreateObject.KIND,
            CreateObject.DATABASE_KIND,
            CreateObject.GLOBAL_KIND,
            ReplaceGlobal.KIND,
            CarryRows.KIND,
            TryQuery.KIND,
            ExchangeTables.KIND,
            SetAside.KIND,
            ReinstateObject.KIND,
            // Steps of format 1.
            "quieten",
            "keep-partitions",
            WorkDatabase.KIND,
            TakeSnapshot.KIND,
            KeepRestoredRows.KIND,
            SubtractRows.KIND,
            ReplacePartitions.KIND,
            CarryLateRows.KIND,
            ReloadDictionaries.KIND,
            CheckViews.KIND,
            DetachAside.KIND,
            AttachAside.KIND,
            DropCopies.KIND,
            ModifyQuery.KIND,
            OpenAside.KIND,
            PrepareUndrop.KIND,
            ReleaseTtl.KIND,
            ServerCreatedObjects.RESTORE,
            DropAside.DISCARD,
            DroppedTable.KIND,
            LoadRows.KIND,
            PublishTable.KIND,
            MoveRows.KIND);

    private final JournalEntry entry;
    private final Journal.Contents journal;
    private final Session session;
    private final Dependents dependents;
    private final LiveGuard guard = new LiveGuard();
    private final HalfwayChanges leftovers;
    private final RowUndo rows;

    /** Those that an earlier attempt at this undo has begun to take back. */
    private final Set<TableName> begun = new HashSet<>();

    private final List<Refusal> impossible = new ArrayList<>();
    private boolean isRepeated;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final Set<TableName> leaving = new HashSet<>();
    private final Map<String, String> engines = new HashMap<>();

    /** By UUID, how the tables stood that the entry filled. */
    private final Map<String, String> marks = new HashMap<>();

    private RestoreUndo(JournalEntry entry, Journal.Contents journal, Session session) {
        this.journal = journal;
        entry.steps().stream()
                .map(StepRecord::undoFacts)
                .filter(facts -> facts.has("mark") && facts.has("uuid"))
                .forEach(facts -> marks.put(
                        facts.path("uuid").asText(), facts.path("mark").asText()));
        this.entry = entry;
        this.session = session;
        this.dependents = new Dependents(session, Set.of());
        leftovers = new HalfwayChanges(journal, guard, session);
        rows = new RowUndo(session, guard, dependents, notes);
    }

    /** Opening and closing what is set aside changes no live table, so a plain undo passes over it. */
    public static Reversal reversal(Journal journal) {
        return new Reversal(
                KINDS,
                (entry, session, job) -> plan(entry, journal.read(), session),
                entry -> AsideTable.isOpeningOrClosing(entry) || ReleaseTtl.isAllOf(entry));
    }

    static Plan plan(JournalEntry entry, Journal.Contents journal, Session session) {
        return new RestoreUndo(entry, journal, session).plan();
    }

    private Plan plan() {
        List<JournalEntry> attempts = UnfinishedWork.entries(journal, session.serverId()).stream()
                .filter(attempt -> entry.id().equals(attempt.undoes()))
                .toList();
        isRepeated = !attempts.isEmpty();
        attempts.forEach(this::goOnWith);
        attempts.forEach(attempt -> steps.addAll(leftovers.discarding(attempt, any -> true)));
        for (int index = entry.steps().size() - 1; index >= 0; index--) {
            StepRecord step = entry.steps().get(index);
            if (step.status() != StepRecord.Status.NOT_DONE) {
                reverse(step);
            }
        }
        if (steps.isEmpty() && !impossible.isEmpty()) {
            throw impossible.get(0);
        }
        steps.addAll(leftovers.discarding(entry, any -> true));
        impossible.forEach(refusal -> notes.add(Note.risk(refusal.problem())));
        notes.add(Note.info(
                steps.isEmpty()
                        ? "Nothing that it did is left to take back."
                        : "No table that was ever live is dropped: what was restored is set aside."));
        steps.stream()
                .filter(step -> step instanceof SetAside || step instanceof WorkTableStep)
                .findFirst()
                .ifPresent(first -> steps.add(
                        0, new WorkDatabase(first.undoFacts().path("cluster").asText(""))));
        return new Plan(
                entry.title(),
                session.serverId(),
                steps,
                notes.stream().distinct().toList(),
                List.of(),
                guard,
                null,
                impossible.stream().findFirst().orElse(null),
                attempts.stream().map(JournalEntry::id).toList(),
                Map.of());
    }

    private void goOnWith(JournalEntry attempt) {
        for (StepRecord step : attempt.steps()) {
            if (Replacement.isRecordedIn(step)
                    && Replacement.fromJson(step.undoFacts()).hasBegun(session)) {
                begun.add(SwapNames.nameIn(step.undoFacts()));
            }
        }
        leftovers.begunBy(attempt, any -> true).forEach(change -> steps.addAll(change.finishing()));
    }

    private void reverse(StepRecord step) {
        JsonNode facts = step.undoFacts();
        String description = step.description();
        switch (step.kind()) {
            case CreateObject.DATABASE_KIND, PrepareUndrop.KIND -> notes.add(Note.info("Databases stay."));
            case CreateObject.GLOBAL_KIND, ReplaceGlobal.KIND -> reverseGlobal(facts);
            case CreateObject.KIND, ReinstateObject.KIND, DroppedTable.KIND, PublishTable.KIND -> {
                if (!facts.path("staging").asBoolean()) {
                    UUID uuid = uuidIn(facts, description);
                    FoundTable.by(uuid, session)
                            // In a Memory database only the table's statement has its UUID.
                            .or(() -> FoundTable.at(SwapNames.nameIn(facts), session)
                                    .filter(found -> found.attached()
                                            && uuid.equals(found.definition().uuid())))
                            .filter(found -> !AsideNames.matches(found.name().table()))
                            .ifPresent(found ->
                                    setAside(found, facts.path("cluster").asText("")));
                }
            }
            case SetAside.KIND -> bringBack(SwapNames.fromJson(facts), known(facts.path("outgoing"), description));
            case ExchangeTables.KIND, ReplacePartitions.KIND -> reverseReplacement(step);
            case ModifyQuery.KIND -> reverseQuery(facts, description);
            case OpenAside.KIND ->
                Stream.of(DetachAside.fromJson(facts))
                        .filter(hide -> hide.isDue(session))
                        .forEach(steps::add);
            case CarryRows.KIND -> {
                if (entry.steps().size() == 1) {
                    notes.add(Note.info("Rows that were carried over stay."));
                }
            }
            case MoveRows.KIND -> {
                if (facts.path("appending").asBoolean()) {
                    reverseAppend(step);
                }
            }
            default -> {}
        }
    }

    private void reverseReplacement(StepRecord step) {
        Replacement done = Replacement.fromJson(step.undoFacts());
        SwapNames site = done.site();
        if (begun.contains(site.name())) {
            leftovers.keep(site.aside());
            leftovers.keep(done.work());
            steps.add(new DropCopies(done.work(), false));
            return;
        }
        uuidIn(step.undoFacts().path("outgoing"), step.description());
        Optional<FoundTable> live = FoundTable.at(done.holder(), session);
        if (done.isSwap() && (live.isEmpty() || done.outgoing().is(live))) {
            bringBack(site, done.outgoing());
            return;
        }
        if (!done.isSwap() && !done.hasBegun(session) && step.status() == StepRecord.Status.UNKNOWN) {
            return;
        }
        if (!(done.isSwap() ? known(step.undoFacts().path("incoming"), step.description()) : done.outgoing())
                .is(live)) {
            throw new Refusal(
                    site.name() + " has been replaced again since.",
                    "Undo that first. The rows from before are in " + done.old() + ".");
        }
        lyingAside(
                site.at(done.old()),
                done.isSwap()
                        ? done.outgoing()
                        : DeactivationState.known(done.work().id()));
        leftovers.keep(site.aside());
        steps.addAll(rows.reverse(done, step.undoFacts()));
    }

    /** An append that was cut off is completed first, so that all its rows can be subtracted. */
    private void reverseAppend(StepRecord step) {
        SwapNames site = SwapNames.fromJson(step.undoFacts());
        WorkTables work = MoveRows.workIn(step.undoFacts());
        if (begun.contains(site.name())) {
            leftovers.keep(work);
            steps.add(new DropCopies(work, false));
            return;
        }
        Optional<List<Step>> finishing =
                step.status() == StepRecord.Status.DONE ? Optional.of(List.of()) : leftovers.finishingMove(step);
        try {
            finishing.ifPresent(rest -> {
                leftovers.keep(site.aside());
                leftovers.keep(work);
                List<Step> subtracting = rows.reverseAppend(step.undoFacts());
                rest.stream().filter(MoveRows.class::isInstance).forEach(steps::add);
                steps.addAll(subtracting);
            });
        } catch (Refusal refusal) {
            impossible.add(refusal);
        }
    }

    private void reverseQuery(JsonNode facts, String description) {
        FoundTable.by(uuidIn(facts, description), session).ifPresent(view -> {
            Definition before = view.definition().withBody(facts.path("before").asText());
            if (!before.isEquivalentTo(view.definition())) {
                if (!ReplaceGlobal.digestOf(view.definition())
                        .equals(facts.path("digest").asText(ReplaceGlobal.digestOf(view.definition())))) {
                    notes.add(Note.risk(view.name() + " has been altered since. The journal keeps it as it is now."));
                }
                if (!ModifyQuery.isPossible(view.definition(), before)) {
                    throw new Refusal(
                            view.name() + " has been altered since, in a way that the journal cannot keep.",
                            "Take that ALTER back first.");
                }
                steps.add(new ModifyQuery(
                        view.name(),
                        view.definition(),
                        before,
                        facts.path("cluster").asText("")));
            }
        });
    }

    private void setAside(FoundTable found, String cluster) {
        TableName name = found.name();
        long count = found.rows(session);
        String mark = marks.get(String.valueOf(found.definition().uuid()));
        if (mark != null
                ? !mark.equals(Rows.factsOf(name, found.definition(), session).get("mark"))
                : count > 0) {
            notes.add(Note.risk(
                    mark != null
                            ? name
                                    + " has been written to since the restore. Undo would set the table aside, with those rows."
                            : name + " has " + Amounts.count(count, "row")
                                    + " now. Undo would set the table aside, with those rows."));
        }
        List<TableName> users = dependents.of(ObjectId.of(name)).stream()
                .map(LiveObject::name)
                .filter(user -> !leaving.contains(user) && !AsideNames.matches(user.table()))
                .toList();
        if (!users.isEmpty() && !isReplaced(name)) {
            notes.add(Note.risk(Amounts.some(users) + " uses " + name + ", and stops working."));
        }
        String engine = engines.computeIfAbsent(
                name.database(),
                database -> new LiveSchema(session)
                        .database(database)
                        .map(LiveDatabase::engine)
                        .orElse(""));
        SetAside aside = SetAside.of(found, engine, cluster);
        RowPolicyExposure.of(aside.site(), found.definition(), () -> RowPolicies.read(session), session)
                .ifPresent(risk -> notes.add(Note.risk(risk)));
        if (isReplaced(name) && PausedView.isNeeded(found.definition())) {
            notes.add(Note.risk(ViewReplacer.gapIn(name)));
        }
        steps.addAll(List.of(aside, aside.hiding()));
        leaving.add(name);
    }

    private boolean isReplaced(TableName name) {
        return entry.steps().stream()
                .anyMatch(step -> step.kind().equals(SetAside.KIND)
                        && SwapNames.fromJson(step.undoFacts()).name().equals(name));
    }

    private void bringBack(SwapNames site, DeactivationState original) {
        Optional<FoundTable> live = FoundTable.at(site.name(), session);
        if (original.is(live)) {
            live.filter(back -> isRepeated && ReinstateObject.isIncomplete(back, original))
                    .ifPresent(back -> steps.add(new ReinstateObject(site, original, back)));
            return;
        }
        if (live.isPresent() && !leaving.contains(site.name())) {
            throw new Refusal("Another object has the name " + site.name() + " now.", "Rename it, and undo again.");
        }
        steps.add(new ReinstateObject(site, original, lyingAside(site, original)));
    }

    private FoundTable lyingAside(SwapNames site, DeactivationState original) {
        Optional<FoundTable> aside = FoundTable.at(site.aside(), session);
        if (!original.is(aside)) {
            throw new Refusal(
                    "The earlier " + site.name() + " is no longer at " + site.aside()
                            + ": it was purged, dropped or renamed.",
                    "If it was renamed, give it that name again.");
        }
        return aside.orElseThrow();
    }

    private void reverseGlobal(JsonNode facts) {
        ObjectKind kind = ObjectKind.valueOf(facts.path("object").asText());
        ObjectId id = ObjectId.global(kind.group(), facts.path("name").asText());
        Definition live = new LiveSchema(session).definitions(List.of(id)).get(id);
        Definition before = facts.path("before").isTextual()
                ? new Definition(
                        kind, List.of(id.name()), null, facts.path("before").textValue())
                : null;
        if (live == null || (before != null && live.isEquivalentTo(before))) {
            return;
        }
        boolean untouched =
                ReplaceGlobal.digestOf(live).equals(facts.path("digest").asText());
        // A collection's values are hidden, so a change to them would not show.
        if (kind == ObjectKind.NAMED_COLLECTION || (before == null && !untouched)) {
            notes.add(Note.info("The " + id + " stays: it may have been changed since, and cannot be set aside."));
            return;
        }
        if (!untouched) {
            notes.add(Note.risk("The " + id + " may have been changed since. The journal keeps it as it is now."));
        }
        steps.add(before == null ? new ReplaceGlobal(id, live, null, "") : ReplaceGlobal.of(id, live, before, ""));
    }

    private static DeactivationState known(JsonNode facts, String description) {
        uuidIn(facts, description);
        return DeactivationState.fromJson(facts);
    }

    private static UUID uuidIn(JsonNode facts, String description) {
        if (!facts.path("uuid").isTextual()) {
            throw new Refusal(
                    "The journal has no UUID for this, so Steward cannot tell it from a later object of that name: "
                            + description + ".",
                    "Rename or drop it by hand.");
        }
        return UUID.fromString(facts.path("uuid").textValue());
    }
}
