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
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Takes back a restore, or the undoing of one. It goes by what the server holds now, and drops nothing that was ever live. */
public final class RestoreUndo {
    private static final Set<String> KINDS = Set.of(
            CreateObject.KIND,
            CreateObject.DATABASE_KIND,
            CreateObject.GLOBAL_KIND,
            ReplaceGlobal.KIND,
            CarryRows.KIND,
            TryQuery.KIND,
            Swap.KIND,
            SetAside.KIND,
            BringBack.KIND,
            Quieten.KIND,
            Drop.DISCARD,
            DroppedTable.KIND,
            LoadRows.KIND,
            Publish.KIND,
            MoveRows.KIND,
            KeepPartitions.KIND);

    private final JournalEntry entry;
    private final Journal.Contents journal;
    private final Session session;
    private final Dependents dependents;
    private final Instant now;
    private final List<Step> steps = new ArrayList<>();
    private final List<Note> notes = new ArrayList<>();
    private final Set<TableName> leaving = new HashSet<>();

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
        this.now = session.now();
    }

    public static Reversal reversal(Journal journal) {
        return new Reversal(KINDS, (entry, session, job) -> new RestoreUndo(entry, journal.read(), session).plan());
    }

    private Plan plan() {
        for (int index = entry.steps().size() - 1; index >= 0; index--) {
            StepRecord step = entry.steps().get(index);
            if (step.status() != StepRecord.Status.NOT_DONE) {
                reverse(step.kind(), step.undoFacts(), step.description());
            }
        }
        Staging.allOf(entry)
                .forEach(staging -> staging.discarding(journal, session).ifPresent(steps::add));
        notes.add(Note.info(
                steps.isEmpty()
                        ? "Nothing that it did is left to take back."
                        : "No table that was ever live is dropped: what was restored is set aside."));
        return new Plan(
                entry.title(),
                session.serverId(),
                steps,
                notes.stream().distinct().toList());
    }

    private void reverse(String kind, JsonNode facts, String description) {
        switch (kind) {
            case CreateObject.DATABASE_KIND -> notes.add(Note.info("Databases stay."));
            case CreateObject.GLOBAL_KIND, ReplaceGlobal.KIND -> reverseGlobal(facts);
            case CreateObject.KIND, BringBack.KIND, DroppedTable.KIND, Publish.KIND -> {
                if (facts.path("staging").asBoolean()) {
                    Unfinished.discarding(entry, facts, journal, session).ifPresent(steps::add);
                } else {
                    Located.by(uuidIn(facts, description), session)
                            .filter(found -> !AsideNames.matches(found.name().table()))
                            .ifPresent(found ->
                                    setAside(found, facts.path("cluster").asText("")));
                }
            }
            case SetAside.KIND -> bringBack(Site.fromJson(facts), known(facts.path("outgoing"), description));
            case Swap.KIND ->
                swapBack(
                        Site.fromJson(facts),
                        known(facts.path("outgoing"), description),
                        known(facts.path("incoming"), description),
                        facts);
            case CarryRows.KIND -> {
                if (entry.steps().size() == 1) {
                    notes.add(Note.info("Rows that were carried over stay."));
                }
            }
            case MoveRows.KIND -> {
                if (facts.path("appending").asBoolean()) {
                    notes.add(Note.risk("The rows that were appended to "
                            + Site.fromJson(facts).name() + " stay: merges have mixed them with the others."));
                }
            }
            default -> {}
        }
    }

    private void setAside(Located found, String cluster) {
        TableName name = found.name();
        long rows = found.rows(session);
        String mark = marks.get(String.valueOf(found.definition().uuid()));
        if (mark != null
                ? !mark.equals(Rows.factsOf(name, found.definition(), session).get("mark"))
                : rows > 0) {
            notes.add(Note.risk(
                    mark != null
                            ? name + " has been written to since. That is set aside with it."
                            : name + " has " + Amounts.count(rows, "row") + " now. They are set aside with it."));
        }
        List<TableName> users = dependents.of(ObjectId.of(name)).stream()
                .map(LiveObject::name)
                .filter(user -> !leaving.contains(user) && !AsideNames.matches(user.table()))
                .toList();
        if (!users.isEmpty() && !isReplaced(name)) {
            notes.add(Note.risk(Amounts.some(users) + " uses " + name + ", and stops working."));
        }
        Inert inert = Inert.of(name, found.definition());
        // A default that looks up a dictionary which is gone would keep the server from starting.
        boolean looksUp = found.definition().kind() == ObjectKind.TABLE
                && !new References(ObjectId.of(name), found.definition(), id -> false)
                        .needed()
                        .isEmpty();
        steps.add(new SetAside(
                new Site(name, AsideNames.of(name, now), cluster),
                looksUp ? inert.withDetached(true) : inert,
                found.definition(),
                rows > 0));
        leaving.add(name);
    }

    private boolean isReplaced(TableName name) {
        return entry.steps().stream()
                .anyMatch(step -> step.kind().equals(SetAside.KIND)
                        && Site.fromJson(step.undoFacts()).name().equals(name));
    }

    private void bringBack(Site site, Inert original) {
        Optional<Located> live = Located.at(site.name(), session);
        if (original.is(live)) {
            return;
        }
        if (live.isPresent() && !leaving.contains(site.name())) {
            throw new Refusal("Another object has the name " + site.name() + " now.", "Rename it, and undo again.");
        }
        steps.add(new BringBack(site, original, lyingAside(site, original)));
    }

    private void swapBack(Site site, Inert original, Inert restored, JsonNode facts) {
        Optional<Located> live = Located.at(site.name(), session);
        if (original.is(live)) {
            return;
        }
        if (live.isEmpty()) {
            bringBack(site, original);
            return;
        }
        if (!restored.is(live)) {
            throw new Refusal(
                    site.name() + " has been replaced again since.",
                    "Undo that first. The table from before is " + site.aside() + ".");
        }
        Definition definition = live.orElseThrow().definition();
        boolean hasRows = live.orElseThrow().rows(session) > 0;
        JsonNode mark = facts.path("mark");
        if (mark.isTextual() ? !Rows.mark(site.name(), definition, session).equals(mark.textValue()) : hasRows) {
            notes.add(Note.risk(site.name() + " has been written to since. That is set aside with it."));
        }
        Inert returning = original.withDetached(!lyingAside(site, original).attached());
        steps.add(new Swap(
                site,
                Inert.of(site.name(), definition),
                returning,
                dependents.dictionariesOn(ObjectId.of(site.name())),
                new Swap.Fresh(definition, hasRows, null, List.of())));
    }

    private Located lyingAside(Site site, Inert original) {
        Optional<Located> aside = Located.at(site.aside(), session);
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

    private static Inert known(JsonNode facts, String description) {
        uuidIn(facts, description);
        return Inert.fromJson(facts);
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
