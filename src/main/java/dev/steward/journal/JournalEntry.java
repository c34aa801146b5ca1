package dev.steward.journal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Processes;
import dev.steward.journal.facts.StepFacts;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The record of one plan that was started.
 *
 * @param id sorts by time
 * @param message why it did not succeed, or what to know of its success; usually empty
 * @param nodes for a change to a whole cluster, what it has done on each node; otherwise none
 * @param undoes the entry that this one takes back, if any
 * @param settles the unfinished entries whose work this one completes, if it succeeds
 */
public record JournalEntry(
        String id,
        String title,
        Instant startedAt,
        Origin origin,
        List<StepRecord> steps,
        Status status,
        String message,
        @Nullable String undoes,
        List<String> settles,
        List<NodePart> nodes) {
    public enum Status {
        /** Never stored: it is unfinished, and its process is alive. */
        RUNNING,
        /** Steward died meanwhile. */
        UNFINISHED,
        /** The server goes on with it, and Steward has not yet seen how it ends. */
        STARTED,
        DONE,
        FAILED,
        CANCELLED;

        public String words() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Who made the change, and where. */
    public record Origin(String serverId, String address, String serverUser, String localUser, long processId) {}

    /** The share of one node in an entry. Its steps are positions among the entry's steps. */
    public record NodePart(
            int shard,
            int replica,
            String name,
            String serverId,
            String address,
            @JsonSetter(nulls = Nulls.SET) @Nullable String undoes,
            List<String> settles,
            List<Integer> steps) {}

    public JournalEntry {
        steps = List.copyOf(steps);
    }

    /** For a change to one server. */
    public JournalEntry(
            String id,
            String title,
            Instant startedAt,
            Origin origin,
            List<StepRecord> steps,
            Status status,
            String message,
            @Nullable String undoes,
            List<String> settles) {
        this(id, title, startedAt, origin, steps, status, message, undoes, settles, List.of());
    }

    /**
     * An entry for each node of a cluster, with an ID like {@code ID.2}, or else this entry itself. Each has the status of the whole, so a
     * node that has done its share of an unfinished restore does not do it again when the restore is repeated.
     */
    public List<JournalEntry> parts() {
        return nodes.isEmpty()
                ? List.of(this)
                : IntStream.range(0, nodes.size()).mapToObj(this::part).toList();
    }

    /** For a part, the ID of the cluster's entry. */
    public String wholeId() {
        return StringUtils.substringBefore(id, ".");
    }

    public boolean isOn(String serverId) {
        return origin.serverId.equals(serverId) || nodes.stream().anyMatch(node -> node.serverId.equals(serverId));
    }

    public boolean mayHaveChanged() {
        return steps.stream().anyMatch(StepRecord::mayHaveRun);
    }

    /** The facts of its steps of one kind, in order. */
    public <T extends StepFacts> Stream<T> factsOf(Class<T> kind) {
        return factsOf(kind, step -> true);
    }

    /** The same, of the steps that are not known to be done. */
    public <T extends StepFacts> Stream<T> unfinished(Class<T> kind) {
        return factsOf(kind, step -> !step.isDone());
    }

    /** The same, of the steps that may have run. */
    public <T extends StepFacts> Stream<T> attempted(Class<T> kind) {
        return factsOf(kind, StepRecord::mayHaveRun);
    }

    public boolean hasUnfinished(Class<? extends StepFacts> kind) {
        return unfinished(kind).findAny().isPresent();
    }

    /** Whether it has steps, and all of them pass the test. */
    public boolean hasOnly(Predicate<StepFacts> test) {
        return !steps.isEmpty() && steps.stream().map(StepRecord::facts).allMatch(test);
    }

    public String script() {
        return steps.stream()
                .map(step ->
                        Script.entry(step.description() + " (" + step.status().words() + ")", step.sql()))
                .collect(joining("\n\n"));
    }

    JournalEntry ended(List<StepRecord> outcomes, Status outcome, String why) {
        return new JournalEntry(id, title, startedAt, origin, outcomes, outcome, why, undoes, settles, nodes);
    }

    JournalEntry failed(List<StepRecord> outcomes, Failure why) {
        return ended(outcomes, why instanceof Cancelled ? Status.CANCELLED : Status.FAILED, why.problem());
    }

    JournalEntry settling(List<String> entryIds) {
        return new JournalEntry(id, title, startedAt, origin, steps, status, message, undoes, entryIds, nodes);
    }

    JournalEntry asOfNow() {
        boolean running = status == Status.UNFINISHED && Processes.hasLivedSince(origin.processId(), startedAt);
        return running ? ended(steps, Status.RUNNING, message) : this;
    }

    private <T extends StepFacts> Stream<T> factsOf(Class<T> kind, Predicate<StepRecord> wanted) {
        return steps.stream()
                .filter(wanted)
                .map(StepRecord::facts)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    private JournalEntry part(int index) {
        NodePart node = nodes.get(index);
        var where = new Origin(node.serverId, node.address, origin.serverUser, origin.localUser, origin.processId);
        List<StepRecord> own = node.steps.stream()
                .filter(at -> at < steps.size())
                .map(steps::get)
                .toList();
        String ownId = id + "." + (index + 1);
        String ownTitle = title + " (" + node.name + ")";
        return new JournalEntry(ownId, ownTitle, startedAt, where, own, status, message, node.undoes, node.settles);
    }
}
