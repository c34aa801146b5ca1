package dev.steward.restore;

import static java.util.stream.Collectors.toSet;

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
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Restores that a crash or a failure left halfway. What is left to do is found on the server, by UUID. */
public final class Unfinished {

    private Unfinished() {}

    /** Those of this server that have been neither finished, repeated nor undone, newest first. */
    public static List<JournalEntry> entries(Journal journal, String serverId) {
        return entries(journal.outline(), serverId);
    }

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

    /** Completes each replacement whose new table is there. What was never created needs the backup again, and keeps the entry open. */
    public static Plan finish(JournalEntry entry, Server server, Job job) {
        job.begin("Looking at what was done");
        Session session = server.pinnedSession(job);
        var steps = new ArrayList<Step>();
        var notes = new ArrayList<Note>();
        var left = new ArrayList<String>();
        var unloaded = new ArrayList<TableName>();
        for (Staging staging : Staging.allOf(entry)) {
            staging.finishing(session).ifPresentOrElse(steps::add, () -> {
                if (staging.needsBackup(session)) {
                    unloaded.add(staging.site().name());
                }
            });
        }
        for (StepRecord step : entry.steps()) {
            quieting(step, session).ifPresent(steps::add);
            if (step.kind().equals(Swap.KIND)
                    && !unloaded.contains(Site.fromJson(step.undoFacts()).name())) {
                steps.addAll(HalfSwap.completing(entry, step, session, notes, left));
            }
        }
        List<TableName> uncreated = Stream.concat(unloaded.stream(), uncreated(entry, session).stream())
                .distinct()
                .toList();
        if (!uncreated.isEmpty()) {
            String problem =
                    "That restore did not get to " + Amounts.some(uncreated) + ", for which it needs the backup.";
            if (steps.isEmpty()) {
                throw new Refusal(problem, "Run the restore again, or roll it back (steward undo " + entry.id() + ").");
            }
            left.add(problem + " Run the restore again.");
        }
        left.forEach(work -> notes.add(Note.warning(work)));
        var plan = new Plan(
                (uncreated.isEmpty() ? Plan.FINISHING : "Go on with: ") + entry.title(),
                session.serverId(),
                steps,
                notes);
        return left.isEmpty() ? plan : plan.leaving(new Failure("That was not all.", String.join(" ", left)));
    }

    /** What a new restore of these objects clears away first. */
    static List<Step> tidyingFor(Map<ObjectId, Wanted> targets, Journal journal, Session session, List<Note> notes) {
        List<JournalEntry> open = entries(journal, session.serverId());
        if (open.isEmpty()) {
            return List.of();
        }
        var steps = new ArrayList<Step>();
        Journal.Contents contents = journal.read();
        for (JournalEntry entry : open) {
            Staging.allOf(entry).stream()
                    .filter(staging -> staging.isLeftOverFor(
                            targets.get(ObjectId.of(staging.site().name()))))
                    .forEach(staging -> staging.discarding(contents, session).ifPresent(steps::add));
            for (StepRecord step : entry.steps()) {
                if ((step.kind().equals(Swap.KIND) || step.kind().equals(SetAside.KIND))
                        && targets.containsKey(
                                ObjectId.of(Site.fromJson(step.undoFacts()).name()))) {
                    quieting(step, session).ifPresent(steps::add);
                    HalfSwap.neverLive(entry, step, contents, session).ifPresent(steps::add);
                    if (step.kind().equals(Swap.KIND)) {
                        steps.addAll(HalfSwap.afterSwap(
                                step.undoFacts(), session, notes, work -> notes.add(Note.warning(work))));
                    }
                }
            }
        }
        return steps.stream().distinct().toList();
    }

    /** For the step that created a staging table. */
    static Optional<Step> discarding(JournalEntry entry, JsonNode staging, Journal.Contents journal, Session session) {
        return entry.steps().stream()
                .filter(step -> step.kind().equals(Swap.KIND)
                        && step.undoFacts().path("aside").equals(staging.path("table")))
                .findFirst()
                .flatMap(swap -> HalfSwap.neverLive(entry, swap, journal, session));
    }

    private static boolean isRestore(JournalEntry entry) {
        return entry.steps().stream()
                .anyMatch(step -> List.of(CreateObject.KIND, Swap.KIND, SetAside.KIND, LoadRows.KIND)
                        .contains(step.kind()));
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
        Set<String> loaded = Staging.allOf(entry).stream()
                .map(staging -> staging.site().aside().table())
                .collect(toSet());
        List<ObjectId> planned = entry.steps().stream()
                .filter(step -> step.kind().equals(CreateObject.KIND) && step.status() != StepRecord.Status.DONE)
                .map(StepRecord::undoFacts)
                .filter(facts -> !loaded.contains(facts.path("table").asText()))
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
}
