package dev.steward.journal;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.NodeAddress;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.facts.PreparationFacts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Joins the plans for the nodes of a cluster into one plan, which gets one journal entry. */
public final class ClusterPlan {
    private ClusterPlan() {}

    /**
     * Every node takes its snapshots first, and then stages its rows. No live table is changed until all nodes have come that far.
     *
     * @param checks they look at the staged rows of all nodes together, and are recorded under the first node
     */
    public static Plan of(
            String title, List<NodePlan> nodes, Map<Step, Subject> checks, List<Note> notes, Session session) {
        List<List<Step>> phases =
                Stream.<List<Step>>generate(ArrayList::new).limit(4).toList();
        var subjects = new IdentityHashMap<Step, Subject>();
        for (NodePlan node : nodes) {
            int phase = 0;
            for (Step step : node.plan().steps()) {
                phase = Math.max(phase, isSnapshot(step) ? 0 : step.isPreparation() ? 1 : 3);
                var own = new NodeStep(node.node(), step);
                phases.get(phase).add(own);
                Optional.ofNullable(node.plan().subjects().get(step)).ifPresent(subject -> subjects.put(own, subject));
            }
        }
        checks.forEach((check, subject) -> {
            var own = new NodeStep(nodes.get(0).node(), check);
            phases.get(2).add(own);
            subjects.put(own, subject);
        });
        return new Plan(
                title,
                session.serverId(),
                phases.stream().flatMap(List::stream).toList(),
                Stream.concat(notes.stream(), notesOf(nodes).stream()).toList(),
                changesOf(nodes),
                guardOf(nodes),
                null,
                Failure.together(nodes.stream()
                                .flatMap(node -> Stream.ofNullable(node.plan().remainder())
                                        .map(node.node()::naming))
                                .toList())
                        .orElse(null),
                List.of(),
                subjects,
                () -> nodes.forEach(node -> node.plan().cleanUp().run()),
                nodes);
    }

    /** Plans something for those parts of a cluster's entry that pass the test, each on the node that it was made on. */
    public static List<NodePlan> forParts(
            JournalEntry whole,
            Predicate<JournalEntry> wanted,
            BiFunction<JournalEntry, Session, Plan> planning,
            Session session) {
        var plans = new ArrayList<NodePlan>();
        List<JournalEntry> parts = whole.parts();
        for (int at = 0; at < parts.size(); at++) {
            if (wanted.test(parts.get(at))) {
                ClusterNode node = reach(whole.nodes().get(at), parts.get(at), session);
                try {
                    plans.add(new NodePlan(node, planning.apply(parts.get(at), node.session())));
                } catch (Failure failure) {
                    throw node.naming(failure);
                }
            }
        }
        return plans;
    }

    private static ClusterNode reach(JournalEntry.NodePart recorded, JournalEntry part, Session session) {
        String problem;
        try {
            Session own = recorded.serverId().equals(session.serverId())
                    ? session
                    : session.server()
                            .neighbour(NodeAddress.parse(recorded.address()), session.job())
                            .pinnedSession(session.job());
            if (own.serverId().equals(recorded.serverId())) {
                return new ClusterNode(recorded.shard(), recorded.replica(), recorded.name(), own);
            }
            problem = "Another server answers at " + recorded.address() + " now.";
        } catch (ServerFailure unreachable) {
            problem = unreachable.problem();
        }
        throw new Refusal(
                "Entry " + part.wholeId() + " has also changed " + recorded.name() + ", which cannot be reached. "
                        + problem,
                "Try again when it is back. Or connect to each node, and undo its own part of the entry. That of "
                        + recorded.name() + " is " + part.id() + ".");
    }

    public static boolean isSnapshot(Step step) {
        return step.facts() instanceof PreparationFacts.CreateWorkDatabase
                || step.facts() instanceof PreparationFacts.TakeSnapshot;
    }

    /** A note that every node has is given once. */
    private static List<Note> notesOf(List<NodePlan> nodes) {
        var places = new LinkedHashMap<Note, Set<String>>();
        nodes.forEach(node -> node.plan()
                .notes()
                .forEach(note -> places.computeIfAbsent(note, first -> new LinkedHashSet<>())
                        .add(node.node().name())));
        var notes = new ArrayList<Note>();
        places.forEach((note, names) -> {
            String where = names.size() == nodes.size() ? "each node" : String.join(" and ", names);
            notes.add(
                    nodes.size() == 1
                            ? note
                            : new Note(note.level(), "On " + where + ": " + note.text(), note.remedy()));
        });
        return notes;
    }

    /** One change for each object, which says what happens to it on each node. */
    private static List<Change> changesOf(List<NodePlan> nodes) {
        var bySubject = new LinkedHashMap<String, Map<String, Change>>();
        nodes.forEach(node -> node.plan()
                .changes()
                .forEach(change -> bySubject
                        .computeIfAbsent(change.subject(), first -> new LinkedHashMap<>())
                        .put(node.node().name(), change)));
        return bySubject.values().stream()
                .map(ClusterPlan::together)
                .sorted(Comparator.comparing(Change::kind))
                .toList();
    }

    private static Change together(Map<String, Change> byNode) {
        Change first =
                byNode.values().stream().min(Comparator.comparing(Change::kind)).orElseThrow();
        Function<Function<Change, Stream<String>>, List<String>> ofEach = lines -> byNode.entrySet().stream()
                .flatMap(node -> lines.apply(node.getValue()).map(line -> line + "  (" + node.getKey() + ")"))
                .toList();
        Supplier<String> diff = () ->
                String.join("\n", ofEach.apply(change -> change.diff().get().lines()));
        Supplier<Change.Sides> sides = () -> {
            Change.Sides own = requireNonNull(first.sides()).get();
            List<String> changes = ofEach.apply(change -> requireNonNull(change.sides()).get().changes().stream());
            return new Change.Sides(own.before(), own.after(), changes);
        };
        return new Change(first.subject(), first.kind(), diff, first.sides() == null ? null : sides);
    }

    private static Guard guardOf(List<NodePlan> nodes) {
        return (session, job) -> {
            var releases = new ArrayList<Runnable>();
            Runnable releaseAll = () -> releases.forEach(Runnable::run);
            for (NodePlan node : nodes) {
                try {
                    node.node().server().requireWritable();
                    releases.add(
                            node.plan().guard().acquire(node.node().session().within(job), job));
                } catch (Failure failure) {
                    releaseAll.run();
                    throw node.node().naming(failure);
                }
            }
            return releaseAll;
        };
    }
}
