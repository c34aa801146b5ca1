package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Restores that a crash or a failure left halfway. What is left to do is found on the server, by UUID. */
public final class Unfinished {

    private Unfinished() {}

    /** Those of this server that have been neither finished, repeated nor undone, newest first. */
    public static List<JournalEntry> entries(Journal.Contents journal, String serverId) {
        var settled = new HashSet<String>();
        var open = new ArrayList<JournalEntry>();
        for (JournalEntry entry : journal.entries()) {
            if (!entry.origin().serverId().equals(serverId)) {
                continue;
            }
            if (entry.status() == JournalEntry.Status.DONE) {
                settled.add(entry.title().replaceFirst("^" + Plan.FINISHING, ""));
            } else if (entry.status() != JournalEntry.Status.RUNNING
                    && !journal.isUndone(entry)
                    && entry.mayHaveChanged()
                    && !settled.contains(entry.title())
                    && isRestore(entry)) {
                open.add(entry);
            }
        }
        return open;
    }

    /** Completes each replacement whose new table is there. What was never created needs the backup again. */
    public static Plan finish(JournalEntry entry, Server server, Job job) {
        job.begin("Looking at what was done");
        Session session = server.pinnedSession(job);
        var steps = new ArrayList<Step>();
        var notes = new ArrayList<Note>();
        for (StepRecord step : entry.steps()) {
            quieting(step, session).ifPresent(steps::add);
            if (step.kind().equals(Swap.KIND)) {
                steps.addAll(completing(step, session, notes));
            }
        }
        notes.add(Note.info("Whatever that restore had not created yet comes back when you run it again."));
        return new Plan(Plan.FINISHING + entry.title(), session.serverId(), steps, notes);
    }

    /** What a new restore of these objects clears away first. */
    static List<Step> tidyingFor(Set<ObjectId> targets, Journal journal, Session session) {
        var steps = new ArrayList<Step>();
        for (JournalEntry entry : entries(journal.read(), session.serverId())) {
            for (StepRecord step : entry.steps()) {
                if ((step.kind().equals(Swap.KIND) || step.kind().equals(SetAside.KIND))
                        && targets.contains(
                                ObjectId.of(Site.fromJson(step.undoFacts()).name()))) {
                    quieting(step, session).ifPresent(steps::add);
                    neverLive(step, session).ifPresent(steps::add);
                }
            }
        }
        return steps;
    }

    /** For the step that created a staging table. */
    static Optional<Step> discarding(JournalEntry entry, JsonNode staging, Session session) {
        return entry.steps().stream()
                .filter(step -> step.kind().equals(Swap.KIND)
                        && step.undoFacts().path("aside").equals(staging.path("table")))
                .findFirst()
                .flatMap(swap -> neverLive(swap, session));
    }

    private static boolean isRestore(JournalEntry entry) {
        return entry.steps().stream()
                .anyMatch(step ->
                        List.of(CreateObject.KIND, Swap.KIND, SetAside.KIND).contains(step.kind()));
    }

    /** The journal says so before a swap begins. Without that mark, the staging table cannot hold anything of the user's. */
    private static Optional<Step> neverLive(StepRecord swap, Session session) {
        JsonNode facts = swap.undoFacts();
        Inert incoming = Inert.fromJson(facts.path("incoming"));
        boolean built = swap.kind().equals(Swap.KIND) && facts.path("built").asBoolean() && incoming.uuid() != null;
        if (!built || (swap.hasBegun() && swap.status() != StepRecord.Status.NOT_DONE)) {
            return Optional.empty();
        }
        Site site = Site.fromJson(facts);
        return Located.at(site.aside(), session)
                .filter(found -> incoming.is(Optional.of(found)))
                .map(found -> new Drop(found, site.cluster(), false));
    }

    private static Optional<Step> quieting(StepRecord step, Session session) {
        if (!step.undoFacts().path("outgoing").path("uuid").isTextual()) {
            return Optional.empty();
        }
        Site site = Site.fromJson(step.undoFacts());
        Inert outgoing = Inert.fromJson(step.undoFacts().path("outgoing"));
        return Located.at(site.aside(), session)
                .filter(found -> outgoing.is(Optional.of(found)) && !outgoing.isQuiet(found))
                .map(found -> new Quieten(site, outgoing.remaining(found)));
    }

    private static List<Step> completing(StepRecord swap, Session session, List<Note> notes) {
        JsonNode facts = swap.undoFacts();
        Site site = Site.fromJson(facts);
        Inert outgoing = Inert.fromJson(facts.path("outgoing"));
        Inert incoming = Inert.fromJson(facts.path("incoming"));
        Optional<Located> live = Located.at(site.name(), session);
        Optional<Located> aside = Located.at(site.aside(), session);
        if (outgoing.uuid() == null || incoming.uuid() == null || live.isEmpty() || aside.isEmpty()) {
            return List.of();
        }
        if (incoming.is(live) && outgoing.is(aside)) {
            return carryingLateRows(facts, aside.orElseThrow(), live.orElseThrow(), notes);
        }
        if (!outgoing.is(live) || !incoming.is(aside)) {
            return List.of();
        }
        List<String> carried =
                facts.path("carried").valueStream().map(JsonNode::asText).toList();
        boolean hasRows = live.orElseThrow().rows(session) > 0;
        if (aside.orElseThrow().rows(session) > 0
                || (hasRows
                        && carried.isEmpty()
                        && facts.path("all_rows_wanted").asBoolean())) {
            notes.add(Note.warning(
                    site.name() + " is as it was. Its rows were not all carried, so run the restore again; that clears "
                            + site.aside() + " away."));
            return List.of();
        }
        var dependents = new Dependents(session, Set.of());
        Definition old = live.orElseThrow().definition();
        Step exchange = new Swap(
                site,
                Inert.of(site.name(), old),
                incoming,
                dependents.dictionariesOn(ObjectId.of(site.name())),
                new Swap.Fresh(old, hasRows, carried, dependents.of(ObjectId.of(site.name()))));
        return carried.isEmpty()
                ? List.of(exchange)
                : List.of(
                        new CarryRows(
                                site.name(),
                                site.aside(),
                                carried,
                                Rows.areKeptAsInserted(old)
                                        && Rows.areKeptAsInserted(
                                                aside.orElseThrow().definition())),
                        exchange);
    }

    private static List<Step> carryingLateRows(JsonNode facts, Located old, Located restored, List<Note> notes) {
        if (facts.path("late_rows").asText().equals("false")
                || !Rows.areIn(old.definition())
                || !Rows.areIn(restored.definition())) {
            return List.of();
        }
        if (!facts.path("all_rows_wanted").asBoolean() || !Rows.areKeptAsInserted(restored.definition())) {
            notes.add(Note.warning("Rows may have reached " + old.name()
                    + " during the work. Steward cannot tell them from the others there, so copy them by hand."));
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
}
