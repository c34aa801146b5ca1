package dev.steward.restore.plan;

import static java.util.Objects.requireNonNull;

import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.compare.RestoreWork;
import dev.steward.schema.ObjectId;
import dev.steward.table.Dependents;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;

/**
 * The order in which a restore puts its objects in place. Each comes after those that it needs, with one exception: a
 * new materialized view comes before its new source table. Clients insert as soon as that table appears, and the view
 * would miss those inserts.
 */
final class CreationOrder {
    private final RestoreWork work;

    /** For each object, those that come before it. */
    private final Map<ObjectId, Set<ObjectId>> earlier = new HashMap<>();

    private final Map<ObjectId, RestoreItem> newSources = new TreeMap<>();

    /** For each view that comes before its source, all that it needs and comes before. */
    private final Map<ObjectId, Set<ObjectId>> awaited = new TreeMap<>();

    /** The predicate is given a view and its source. */
    CreationOrder(RestoreWork work, BiPredicate<RestoreItem, RestoreItem> mayComeFirst) {
        this.work = work;
        for (RestoreItem object : work.differing()) {
            earlier.put(object.target(), new HashSet<>(needsOf(object.target())));
            Dependents.sourceOf(object.definition())
                    .map(source -> work.items().get(ObjectId.of(source)))
                    .filter(source -> source.live() == null && object.live() == null)
                    .ifPresent(source -> {
                        newSources.put(object.target(), source);
                        if (mayComeFirst.test(object, source)) {
                            awaited.put(object.target(), new TreeSet<>());
                        }
                    });
        }
        awaited.keySet().forEach(view -> before(view).removeIf(ObjectId::isTable));
        awaited.keySet()
                .forEach(view ->
                        before(requireNonNull(newSources.get(view)).target()).add(view));
        // Without its target a view fails every insert, so the targets are the last to give way in a cycle.
        awaited.keySet().forEach(view -> targetOf(view).ifPresent(target -> placeAfter(target, view)));
        awaited.keySet().forEach(view -> needsOf(view).forEach(need -> placeAfter(need, view)));
        // An insert through a Distributed table fails halfway while its local table is missing.
        work.differing().forEach(object -> placeAfterTablesBehind(object.target()));
    }

    /** The objects of one level can be put in place side by side. */
    List<List<RestoreItem>> levels() {
        return DependencyGraph.levels(earlier).stream()
                .map(level -> level.stream().map(this::item).toList())
                .toList();
    }

    /** The table whose inserts a new view processes, if that table is new too. */
    Optional<RestoreItem> newSourceOf(RestoreItem view) {
        return Optional.ofNullable(newSources.get(view.target()));
    }

    /** What the object needs and comes before. Empty unless it is a view that comes before its source. */
    Set<ObjectId> awaitedBy(RestoreItem object) {
        return awaited.getOrDefault(object.target(), Set.of());
    }

    private void placeAfter(ObjectId need, ObjectId view) {
        (comesAfter(need, view) ? requireNonNull(awaited.get(view)) : before(view)).add(need);
    }

    private void placeAfterTablesBehind(ObjectId object) {
        for (ObjectId table : work.behind().getOrDefault(object, List.of())) {
            if (!table.equals(object) && !comesAfter(table, object)) {
                before(object).add(table);
            }
        }
    }

    private boolean comesAfter(ObjectId object, ObjectId other) {
        var seen = new HashSet<ObjectId>();
        for (var open = new ArrayDeque<>(List.of(object)); !open.isEmpty() && !seen.contains(other); ) {
            earlier.getOrDefault(open.pop(), Set.of()).stream()
                    .filter(seen::add)
                    .forEach(open::push);
        }
        return seen.contains(other);
    }

    private Optional<ObjectId> targetOf(ObjectId view) {
        return item(view).definition().target().map(ObjectId::of);
    }

    private Set<ObjectId> before(ObjectId object) {
        return requireNonNull(earlier.get(object));
    }

    private Set<ObjectId> needsOf(ObjectId object) {
        return requireNonNull(work.needs().get(object));
    }

    private RestoreItem item(ObjectId id) {
        return requireNonNull(work.items().get(id));
    }
}
