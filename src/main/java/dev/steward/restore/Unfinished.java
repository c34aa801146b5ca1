package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.StepRecord;
import dev.steward.schema.Anatomy;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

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

    /**
     * A plan, and what will still be left to do after it.
     */
    public record Finish(Plan plan, List<String> left) {
        public void requireNothingLeft() {
            if (!left.isEmpty()) {
                throw new Failure("That was not all.", String.join(" ", left));
            }
        }
    }

    /** Completes each replacement whose new table is there. What was never created needs the backup again, and keeps the entry open. */
    public static Finish finish(JournalEntry entry, Server server, Job job) {
        job.begin("Looking at what was done");
        Session session = server.pinnedSession(job);
        var steps = new ArrayList<Step>();
        var notes = new ArrayList<Note>();
        var left = new ArrayList<String>();
        for (StepRecord step : entry.steps()) {
            quieting(step, session).ifPresent(steps::add);
            if (step.kind().equals(Swap.KIND)) {
                steps.addAll(completing(step, session, notes, left));
            }
        }
        List<TableName> uncreated = uncreated(entry, session);
        if (!uncreated.isEmpty()) {
            String problem =
                    "That restore did not get to " + Amounts.some(uncreated) + ", for which it needs the backup.";
            if (steps.isEmpty()) {
                throw new Refusal(problem, "Run the restore again, or roll it back (steward undo " + entry.id() + ").");
            }
            left.add(problem + " Run the restore again.");
        }
        left.forEach(work -> notes.add(Note.warning(work)));
        return new Finish(
                new Plan(
                        (uncreated.isEmpty() ? Plan.FINISHING : "Go on with: ") + entry.title(),
                        session.serverId(),
                        steps,
                        notes),
                left);
    }

    /** What a new restore of these objects clears away first. */
    static List<Step> tidyingFor(Set<ObjectId> targets, Journal journal, Session session, List<Note> notes) {
        var steps = new ArrayList<Step>();
        for (JournalEntry entry : entries(journal.read(), session.serverId())) {
            for (StepRecord step : entry.steps()) {
                if ((step.kind().equals(Swap.KIND) || step.kind().equals(SetAside.KIND))
                        && targets.contains(
                                ObjectId.of(Site.fromJson(step.undoFacts()).name()))) {
                    quieting(step, session).ifPresent(steps::add);
                    neverLive(step, session).ifPresent(steps::add);
                    if (step.kind().equals(Swap.KIND)) {
                        steps.addAll(
                                afterSwap(step.undoFacts(), session, notes, work -> notes.add(Note.warning(work))));
                    }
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

    /** By name: whatever has it now, the restore has nothing more to create there. A replacement counts once its new table exists. */
    private static List<TableName> uncreated(JournalEntry entry, Session session) {
        List<ObjectId> planned = entry.steps().stream()
                .filter(step -> step.kind().equals(CreateObject.KIND) && step.status() != StepRecord.Status.DONE)
                .map(StepRecord::undoFacts)
                .map(facts -> ObjectId.of(new TableName(
                        facts.path("database").asText(), facts.path("table").asText())))
                .toList();
        Set<ObjectId> present = new LiveSchema(session).definitions(planned).keySet();
        Stream<TableName> untouchedViews = entry.steps().stream()
                .filter(step -> step.kind().equals(SetAside.KIND))
                .map(step -> Site.fromJson(step.undoFacts()))
                .filter(site -> Located.at(site.aside(), session).isEmpty())
                .map(Site::name);
        return Stream.concat(
                        planned.stream().filter(id -> !present.contains(id)).map(ObjectId::table), untouchedViews)
                .toList();
    }

    private static List<Step> completing(StepRecord swap, Session session, List<Note> notes, List<String> left) {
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
        neverLive(swap, session).filter(drop -> !carried.isEmpty()).ifPresent(steps::add);
        return steps;
    }

    /** Carries over the rows that reached the old table meanwhile, where they can be told from the others. */
    private static List<Step> afterSwap(JsonNode facts, Session session, List<Note> notes, Consumer<String> byHand) {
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
}
