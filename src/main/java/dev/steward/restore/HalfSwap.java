package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.rows.Rows;
import dev.steward.schema.Anatomy;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** A swap that an unfinished restore has recorded: what completes it, and what it leaves behind. */
final class HalfSwap {
    private HalfSwap() {}

    static List<Step> completing(
            JournalEntry entry, StepRecord swap, Session session, List<Note> notes, List<String> left) {
        JsonNode facts = swap.undoFacts();
        Site site = Site.fromJson(facts);
        Inert incoming = Inert.fromJson(facts.path("incoming"));
        Optional<Located> live = Located.at(site.name(), session);
        Optional<Located> staging = Located.at(site.aside(), session);
        if (incoming.uuid() == null) {
            left.add("The database of " + site.name() + " has no UUIDs, so look at it and " + site.aside()
                    + " by hand.");
            return List.of();
        }
        if (!Inert.fromJson(facts.path("outgoing")).is(live) || !incoming.is(staging)) {
            return afterSwap(facts, session, notes, left::add);
        }
        List<String> carried =
                facts.path("carried").valueStream().map(JsonNode::asText).toList();
        boolean hasRows = live.orElseThrow().rows(session) > 0;
        if (hasRows && carried.isEmpty() && facts.path("all_rows_wanted").asBoolean()) {
            throw new Refusal(
                    site.name() + " has got rows since that restore was planned.",
                    "Run the restore again, or roll it back.");
        }

        // Never into the table that is there: the insert that was cut off may still be running.
        UUID uuid = UUID.randomUUID();
        var anew = new Site(site.name(), AsideNames.of(site.name(), session.now()), site.cluster());
        Definition wanted = Replication.fit(staging.orElseThrow().definition(), null, uuid, false);
        Definition old = live.orElseThrow().definition();
        var steps = new ArrayList<Step>();
        if (!carried.isEmpty()) {
            steps.add(new CreateObject(ObjectId.of(anew.aside()), wanted, uuid, site.cluster(), true, null));
            steps.add(new CarryRows(
                    site.name(), anew.aside(), carried, Rows.areKeptAsInserted(old) && Rows.areKeptAsInserted(wanted)));
        }
        var dependents = new Dependents(session, Set.of());
        ObjectId id = ObjectId.of(site.name());
        steps.add(new Swap(
                carried.isEmpty() ? site : anew,
                Inert.of(site.name(), old),
                carried.isEmpty() ? incoming : new Inert(uuid, false, false, "", Map.of()),
                dependents.dictionariesOn(id),
                new Swap.Fresh(old, hasRows, carried, dependents.of(id))));
        // Where rows are carried, each finish builds a table of its own, so no other entry has used this one.
        neverLive(entry, swap, new Journal.Contents(List.of(entry), Set.of(), List.of()), session)
                .filter(drop -> !carried.isEmpty())
                .ifPresent(steps::add);
        return steps;
    }

    /** Carries over the rows that reached the old table meanwhile, where they can be told from the others. */
    static List<Step> afterSwap(JsonNode facts, Session session, List<Note> notes, Consumer<String> byHand) {
        Site site = Site.fromJson(facts);
        Located restored = Located.at(site.name(), session).orElse(null);
        Located old = Located.at(site.aside(), session).orElse(null);
        String late = facts.path("late_rows").asText();
        if (restored == null
                || old == null
                || !facts.at("/incoming/uuid")
                        .asText()
                        .equals(String.valueOf(restored.definition().uuid()))
                || late.equals("none")
                || !Rows.areIn(old.definition())) {
            return List.of();
        }
        if (late.equals("changed")
                || !facts.path("all_rows_wanted").asBoolean()
                || !Rows.areKeptAsInserted(restored.definition())
                || !Rows.canBeSelected(old.definition())) {
            byHand.accept(
                    "Writes may have reached " + old.name()
                            + " during the work. Steward cannot tell them from the other rows there, so compare the two by hand.");
            return List.of();
        }
        Map<String, Anatomy.Column> before = Anatomy.of(old.definition()).columns();
        var types = new LinkedHashMap<String, String>();
        Anatomy.of(restored.definition()).columns().forEach((name, column) -> {
            if (column.stored()
                    && Optional.ofNullable(before.get(name))
                            .filter(Anatomy.Column::stored)
                            .isPresent()) {
                types.put(name, column.type());
            }
        });
        notes.add(
                Note.warning(
                        "Every row of " + old.name() + " that " + restored.name()
                                + " lacks is inserted, also one that was deleted from it since. Materialized views process those rows again."));
        return types.isEmpty() ? List.of() : List.of(CarryRows.missing(old.name(), restored.name(), types));
    }
    /** Drops what was built for a swap that no entry has begun. */
    static Optional<Step> neverLive(JournalEntry entry, StepRecord swap, Journal.Contents journal, Session session) {
        JsonNode facts = swap.undoFacts();
        Inert incoming = Inert.fromJson(facts.path("incoming"));
        boolean built = swap.kind().equals(Swap.KIND)
                && facts.path("built").asBoolean()
                && incoming.uuid() != null
                && Staging.allOf(entry).stream()
                        .noneMatch(loaded -> loaded.uuid().equals(incoming.uuid()));
        if (!built || Swaps.mayHaveBegun(Site.fromJson(facts).aside(), journal)) {
            return Optional.empty();
        }
        Site site = Site.fromJson(facts);
        return Located.at(site.aside(), session)
                .filter(found -> incoming.is(Optional.of(found)))
                .map(found -> new Drop(found, site.cluster(), null));
    }
}
