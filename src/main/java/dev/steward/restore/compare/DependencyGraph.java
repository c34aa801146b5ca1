package dev.steward.restore.compare;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.DamagedBackup;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Which objects of a backup need which. */
public final class DependencyGraph {
    private final Backup backup;
    private final Map<ObjectId, References> references = new ConcurrentHashMap<>();

    public DependencyGraph(Backup backup) {
        this.backup = backup;
    }

    public References of(ObjectId id) {
        return references.computeIfAbsent(id, absent -> new References(id, backup.definitionOf(id), backup::holds));
    }

    /**
     * The objects that this one refers to directly. Some may not be in the backup. A Buffer can be created without its
     * destination, but then acknowledges inserts and discards them.
     */
    public SortedSet<ObjectId> needs(ObjectId id) {
        var needed = new TreeSet<>(of(id).needed());
        if (backup.statementOf(id).contains("Buffer")
                && backup.definitionOf(id).engine().equals("Buffer")) {
            of(id).all().stream().filter(backup::holds).forEach(needed::add);
        }
        return needed;
    }

    /** The same, and for a table also its database. */
    public Set<ObjectId> needsWithDatabase(ObjectId id) {
        Set<ObjectId> needed = needs(id);
        if (id.isTable()) {
            needed.add(ObjectId.ofDatabase(id.database()));
        }
        return needed;
    }

    /**
     * The tables that this object only passes queries and inserts on to, such as a Distributed table's local one and a Merge table's
     * members. It can be created without them, but does not work until they are there.
     */
    public SortedSet<ObjectId> behind(ObjectId id) {
        Set<ObjectId> needed = of(id).needed();
        return Stream.concat(of(id).all().stream(), of(id).membersAmong(backup::objects).stream())
                .filter(other -> other.isTable() && backup.holds(other) && !needed.contains(other))
                .collect(toCollection(TreeSet::new));
    }

    /** The objects that refer to this one directly. It reads every statement in the backup, and skips those that are damaged. */
    public SortedSet<ObjectId> dependents(ObjectId id, Job job) {
        return backup.objects().stream()
                .filter(other -> {
                    job.throwIfCancelled();
                    try {
                        return !other.equals(id)
                                && backup.statementOf(other).contains(id.name())
                                && of(other).all().contains(id);
                    } catch (DamagedBackup unknown) {
                        return false;
                    }
                })
                .collect(toCollection(TreeSet::new));
    }

    /** What the backup holds and these need, directly or not, leaving out what is there already and all behind it. */
    public SortedSet<ObjectId> lacking(Set<ObjectId> chosen, UnaryOperator<Set<ObjectId>> absentAmong) {
        return lacking(chosen, this::needs, absentAmong);
    }

    /** Like {@link #lacking}, but also with the tables {@link #behind} them. */
    public SortedSet<ObjectId> lackingToWork(Set<ObjectId> chosen, UnaryOperator<Set<ObjectId>> absentAmong) {
        return lacking(
                chosen,
                id -> Stream.concat(of(id).all().stream(), of(id).membersAmong(backup::objects).stream())
                        .toList(),
                absentAmong);
    }

    private SortedSet<ObjectId> lacking(
            Set<ObjectId> chosen,
            Function<ObjectId, Collection<ObjectId>> needs,
            UnaryOperator<Set<ObjectId>> absentAmong) {
        var lacking = new TreeSet<ObjectId>();
        for (Set<ObjectId> front = chosen; !front.isEmpty(); lacking.addAll(front)) {
            front = absentAmong.apply(front.stream()
                    .flatMap(id -> needs.apply(id).stream())
                    .filter(id -> backup.holds(id) && !chosen.contains(id) && !lacking.contains(id))
                    .collect(toSet()));
        }
        return lacking;
    }

    /** Each object comes after those that it needs. */
    public static List<ObjectId> inOrder(Map<ObjectId, Set<ObjectId>> needs) {
        return levels(needs).stream().flatMap(List::stream).toList();
    }

    /** Sorts into levels, each of which needs only earlier ones. Needs outside the map's keys are taken as met. */
    public static List<List<ObjectId>> levels(Map<ObjectId, Set<ObjectId>> needs) {
        var unmet = new HashMap<ObjectId, Integer>();
        var neededBy = new HashMap<ObjectId, List<ObjectId>>();
        needs.forEach((id, needed) -> {
            List<ObjectId> inside = needed.stream().filter(needs::containsKey).toList();
            unmet.put(id, inside.size());
            inside.forEach(need ->
                    neededBy.computeIfAbsent(need, key -> new ArrayList<>()).add(id));
        });
        var levels = new ArrayList<List<ObjectId>>();
        List<ObjectId> ready = unmet.keySet().stream()
                .filter(id -> unmet.getOrDefault(id, 0) == 0)
                .sorted()
                .toList();
        while (!ready.isEmpty()) {
            levels.add(ready);
            ready.forEach(unmet::remove);
            ready = ready.stream()
                    .flatMap(id -> neededBy.getOrDefault(id, List.of()).stream())
                    .filter(dependent -> unmet.merge(dependent, -1, Integer::sum) == 0)
                    .sorted()
                    .toList();
        }
        if (!unmet.isEmpty()) {
            throw new Refusal(
                    "These objects are in a cycle of dependencies, or depend on one, so none can be created first: "
                            + Amounts.some(unmet.keySet().stream().sorted().toList()) + ".",
                    "Create one of them by hand without its reference, restore the others, and then alter it.");
        }
        return levels;
    }
}
