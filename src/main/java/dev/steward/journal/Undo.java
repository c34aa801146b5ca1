package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the taking back of a journal entry. An undo is a plan like any other, and is recorded too. */
public final class Undo {
    private final Journal journal;
    private final List<Reversal> reversals;
    private final Consumer<Session> recordOutcomes;

    /** {@code recordOutcomes} asks the server how the work that Steward has started there has ended, and writes that into the journal. */
    public Undo(Journal journal, List<Reversal> reversals, Consumer<Session> recordOutcomes) {
        this.journal = journal;
        this.reversals = reversals;
        this.recordOutcomes = recordOutcomes;
    }

    /**
     * The plan that takes an entry back.
     *
     * @param entryId null for the latest change on this server that still stands
     * @param force whether what was written since may be overwritten
     */
    public Plan plan(@Nullable String entryId, boolean force, Server server, Job job) {
        job.begin("Planning the undo");
        Session session = server.pinnedSession(job);
        Journal.Contents contents = journal.read();
        JournalEntry entry = entryId == null ? latest(contents, session) : named(contents, entryId);
        if (entry.status() == JournalEntry.Status.STARTED) {
            recordOutcomes.accept(session);
            contents = journal.read();
            entry = named(contents, entry.id());
        }
        requireUndoable(entry, contents, session);
        Plan plan = reverse(entry, contents, session);
        String risks = plan.notes().stream()
                .filter(note -> note.level() == Note.Level.RISK)
                .map(Note::text)
                .collect(joining(" "));
        if (!force && !risks.isEmpty()) {
            throw new Refusal(
                    "Entry " + entry.id() + " (" + entry.title() + ") was not undone. " + risks,
                    Remedy.of(
                            "If that is what you want, force the undo. Its plan shows what would change.",
                            Action.FORCE));
        }
        return plan.undoing(entry);
    }

    private Plan reverse(JournalEntry entry, Journal.Contents contents, Session session) {
        if (!entry.nodes().isEmpty()) {
            List<NodePlan> nodes = ClusterPlan.forParts(
                    entry,
                    part -> (part.mayHaveChanged() || !entry.mayHaveChanged()) && !contents.isUndone(part),
                    (part, node) -> reverse(part, contents, node).undoing(part),
                    session);
            return ClusterPlan.of("", nodes, Map.of(), List.of(), session);
        }
        if (entry.steps().isEmpty()) {
            Note nothing = Note.info("That journal entry changed nothing on the server.");
            return new Plan("", session.serverId(), List.of(), List.of(nothing));
        }
        return reversalOf(entry).planner().reverse(entry, session, session.job());
    }

    /** An attempt that a later entry has finished counts only while something of it is left. */
    private JournalEntry latest(Journal.Contents contents, Session session) {
        if (!contents.unreadable().isEmpty()) {
            throw new Refusal(
                    "Part of the journal cannot be read, so the latest change is not known. "
                            + contents.unreadable().get(0),
                    "Name the entry to undo, or move that file away.");
        }
        return contents.listed().stream()
                .filter(entry -> entry.isOn(session.serverId()))
                .filter(entry -> entry.undoes() == null && entry.mayHaveChanged() && !contents.isUndone(entry))
                .filter(entry -> reversals.stream()
                        .noneMatch(reversal -> reversal.isHousekeeping().test(entry)))
                .filter(entry -> !contents.isFinishedLater(entry)
                        || !reverse(entry, contents, session).steps().isEmpty())
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "No change on this server is left to undo.",
                        Remedy.of("The journal lists the changes on every server.", Action.SHOW_JOURNAL)));
    }

    private static JournalEntry named(Journal.Contents contents, String id) {
        return Stream.concat(contents.listed().stream(), contents.entries().stream())
                .filter(entry -> entry.id().equals(id))
                .findFirst()
                .orElseThrow(() -> contents.unreadable().stream()
                        .filter(reason -> reason.contains(id + ".json"))
                        .findFirst()
                        .map(reason -> new Failure(reason, "It cannot be undone until it can be read."))
                        .orElseGet(() -> new Failure(
                                "The journal has no entry " + id + ".",
                                Remedy.of("Look up its ID in the journal.", Action.SHOW_JOURNAL))));
    }

    private static void requireUndoable(JournalEntry entry, Journal.Contents contents, Session session) {
        String name = "Entry " + entry.id();
        if (entry.origin().serverId().isEmpty()) {
            throw new Refusal(name + " (" + entry.title() + ") cannot be undone.", "");
        }
        if (!entry.isOn(session.serverId())) {
            throw new Refusal(
                    name + " was made on another server, at " + entry.origin().address() + ".",
                    "Connect to that server to undo it.");
        }
        if (contents.isUndone(entry)) {
            throw new Refusal(
                    name + " has been undone already.",
                    Remedy.of("To redo the change, undo the entry that has undone it.", Action.SHOW_JOURNAL));
        }
        if (entry.status() == JournalEntry.Status.RUNNING) {
            throw new Refusal(name + " is still running.", "Wait until it has ended, or cancel it.");
        }
        if (entry.status() == JournalEntry.Status.STARTED) {
            throw new Refusal(
                    name + " has started work that is still running on the server, or that the server has forgotten.",
                    Remedy.of("If the work is still running, wait for it or cancel it.", Action.SHOW_OPERATIONS));
        }
    }

    private Reversal reversalOf(JournalEntry entry) {
        return reversals.stream()
                .filter(reversal -> entry.hasOnly(reversal.handles()))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        "Steward cannot undo entry " + entry.id() + " (" + entry.title() + ").",
                        "Its statements are in the journal. To undo an earlier entry, name that entry."));
    }
}
