package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change that has not been made yet. The window and {@code --dry-run} show this value, and {@link PlanRunner} applies it.
 *
 * @param title what it does, as a command: "Restore shop.orders"
 * @param serverId the one server that it may be applied to
 * @param steps none, if the server already is as wanted
 * @param notes what the user should know before agreeing
 * @param undoes the journal entry that it takes back, if any
 * @param remainder what was asked for and will still not be done, so that applying it is no full success
 * @param settles the IDs of the unfinished entries whose work it completes
 * @param subjects for each step; the failure of a step that has none stops the whole plan
 * @param nodes for a plan that works on several nodes, what it does on each; otherwise none
 * @param cleanUp frees what the steps have used on this machine, however they have ended
 */
public record Plan(
        String title,
        String serverId,
        List<Step> steps,
        List<Note> notes,
        List<Change> changes,
        Guard guard,
        @Nullable String undoes,
        @Nullable Failure remainder,
        List<String> settles,
        Map<Step, Subject> subjects,
        Runnable cleanUp,
        List<NodePlan> nodes) {
    public Plan {
        steps = List.copyOf(steps);
        notes = List.copyOf(notes);
        changes = List.copyOf(changes);
    }

    public Plan(String title, String serverId, List<Step> steps, List<Note> notes) {
        this(
                title,
                serverId,
                steps,
                notes,
                List.of(),
                Guard.NONE,
                null,
                null,
                List.of(),
                Map.of(),
                () -> {},
                List.of());
    }

    public Plan changing(List<Change> reviewed) {
        return new Plan(
                title, serverId, steps, notes, reviewed, guard, undoes, remainder, settles, subjects, cleanUp, nodes);
    }

    public Plan guardedBy(Guard other) {
        return new Plan(
                title, serverId, steps, notes, changes, other, undoes, remainder, settles, subjects, cleanUp, nodes);
    }

    public Plan cleaningUp(Runnable afterwards) {
        return new Plan(
                title, serverId, steps, notes, changes, guard, undoes, remainder, settles, subjects, afterwards, nodes);
    }

    /** With one more step at its end. */
    public Plan followedBy(Step step, Subject subject) {
        var all = new IdentityHashMap<Step, Subject>();
        subjects.forEach(all::put);
        all.put(step, subject);
        List<Step> longer = Stream.concat(steps.stream(), Stream.of(step)).toList();
        return new Plan(
                title, serverId, longer, notes, changes, guard, undoes, remainder, settles, all, cleanUp, nodes);
    }

    public Plan leaving(Failure rest) {
        return new Plan(title, serverId, steps, notes, changes, guard, undoes, rest, settles, subjects, cleanUp, nodes);
    }

    public Plan settling(List<String> entryIds) {
        return new Plan(
                title, serverId, steps, notes, changes, guard, undoes, remainder, entryIds, subjects, cleanUp, nodes);
    }

    public Plan withSubjects(Map<Step, Subject> bySteps) {
        return new Plan(
                title, serverId, steps, notes, changes, guard, undoes, remainder, settles, bySteps, cleanUp, nodes);
    }

    public <T extends Step> Stream<T> stepsOf(Class<T> kind) {
        return steps.stream().filter(kind::isInstance).map(kind::cast);
    }

    /** To be called once it has been applied. */
    public void requireNoRemainder() {
        if (remainder != null) {
            throw remainder;
        }
    }

    /** An undo or a finish with no steps is still recorded, so that its entry counts as settled. */
    public boolean isEmpty() {
        return steps.isEmpty()
                && undoes == null
                && settles.isEmpty()
                && nodes.stream().allMatch(node -> node.plan().isEmpty());
    }

    /** Every statement, in order, each under a comment that says what it is for. */
    public String script() {
        return steps.stream()
                .map(step -> Script.entry(step.description(), step.sql().text()))
                .collect(joining("\n\n"));
    }

    /** What must be typed on production before it runs; empty if it replaces nothing. */
    public String confirmation() {
        List<String> names = steps.stream()
                .map(Step::displaces)
                .flatMap(Optional::stream)
                .distinct()
                .toList();
        return names.size() > 1 ? Amounts.count(names.size(), "object") : String.join("", names);
    }

    void check(Session session) {
        for (List<Step> together : batches()) {
            Step first = together.get(0);
            Optional.ofNullable(first.batch())
                    .ifPresentOrElse(batch -> batch.check(together, session), () -> first.check(session));
        }
    }

    /** The steps in order, with those of one batch together. */
    List<List<Step>> batches() {
        var batches = new ArrayList<List<Step>>();
        Batch current = null;
        for (Step step : steps) {
            if (current == null || !current.equals(step.batch())) {
                batches.add(new ArrayList<>());
            }
            batches.get(batches.size() - 1).add(step);
            current = step.batch();
        }
        return batches;
    }

    public Plan undoing(JournalEntry entry) {
        String undo = "Undo: " + entry.title();
        return new Plan(
                undo, serverId, steps, notes, changes, guard, entry.id(), remainder, settles, subjects, cleanUp, nodes);
    }
}
