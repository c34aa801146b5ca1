package dev.steward.restore.undrop;

import static java.util.stream.Collectors.toSet;

import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.ReconnectView;
import dev.steward.schema.ObjectId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Puts the steps of an undrop in order. Clients insert as soon as a table is back, so each of its materialized views comes before it,
 * and after all that the view needs.
 */
final class UndropSteps {
    private final Map<ObjectId, DroppedTable> kept;
    private final Set<ObjectId> seen = new HashSet<>();
    private final Map<ObjectId, Step> steps = new LinkedHashMap<>();
    private final Map<ObjectId, Set<ObjectId>> needs = new HashMap<>();
    private final Set<ObjectId> last = new LinkedHashSet<>();
    private final Map<Step, Subject> checks = new LinkedHashMap<>();
    private final Map<String, String> obstacles = new TreeMap<>();
    private final Set<ObjectId> retired = new TreeSet<>();

    /** The kept tables are all that the server can bring back. */
    UndropSteps(Map<ObjectId, DroppedTable> kept) {
        this.kept = kept;
    }

    void add(DroppedTable table) {
        steps.put(ObjectId.of(table.name()), table);
    }

    /** Adds the object with the views that it feeds. If it is on the server, it adds only those. */
    void add(ObjectId id, SavedViews views) {
        views.sourceOf(id).ifPresent(source -> add(source, views));
        if (!seen.add(id)) {
            return;
        }
        for (ObjectId view : views.firingOn(id)) {
            if (views.isGone(view) && views.isRetired(view)) {
                retired.add(view);
            } else {
                views.obstacleTo(view)
                        .ifPresentOrElse(
                                why -> obstacles.put(view.table().inQueryLog(), why),
                                () -> addFeeding(view, id, views));
            }
        }
        DroppedTable table = kept.get(id);
        if (table != null) {
            // Older servers keep views too. And a table's column may have a default from a dictionary.
            views.needsOf(id).stream()
                    .filter(need -> views.obstacleTo(need).isEmpty())
                    .forEach(need -> add(need, views));
            add(table);
        } else if (views.isGone(id) && views.obstacleTo(id).isEmpty()) {
            create(id, views);
        }
    }

    /** In the order in which they run. If a view fails, its source waits for a repeat, so that the view misses no insert. */
    Map<Step, Subject> all(List<ReconnectView> reconnections) {
        var all = new LinkedHashMap<Step, Subject>();
        reconnections.forEach(step -> all.put(step, Subject.of(step.source())));
        Stream.concat(steps.keySet().stream().filter(id -> !last.contains(id)), last.stream())
                .forEach(id -> Optional.ofNullable(steps.get(id)).ifPresent(step -> all.put(step, subjectOf(id))));
        all.putAll(checks);
        return all;
    }

    List<DroppedTable> tables() {
        return stepsOf(DroppedTable.class);
    }

    List<RecreateObject> creations() {
        return stepsOf(RecreateObject.class);
    }

    /** Why each view cannot come back, by its name in the query log. */
    Map<String, String> obstacles() {
        return obstacles;
    }

    List<ObjectId> retired() {
        return List.copyOf(retired);
    }

    private void addFeeding(ObjectId view, ObjectId source, SavedViews views) {
        add(view, views);
        needsOf(source).add(view);
    }

    private void create(ObjectId id, SavedViews views) {
        views.needsOf(id).forEach(need -> add(need, views));
        needsOf(id).addAll(views.needsOf(id));
        CreateObject creation = views.creationOf(id);
        steps.put(id, new RecreateObject(creation));
        views.sourceOf(id).ifPresent(source -> {
            checks.put(new CheckAttachedView(creation), new Subject(id.toString(), Set.of(source.toString())));
            // Two views may join each other's source. An insert that finds no joined table is stored and still fails,
            // so a retry would double it. One that finds no target fails before it is stored.
            if (views.closureOf(id).stream()
                    .anyMatch(need -> !need.equals(source) && kept.containsKey(need) && !steps.containsKey(need))) {
                views.targetOf(id).ifPresent(last::add);
            }
        });
    }

    private Set<ObjectId> needsOf(ObjectId id) {
        return needs.computeIfAbsent(id, absent -> new HashSet<>());
    }

    private Subject subjectOf(ObjectId id) {
        return new Subject(
                id.toString(), needsOf(id).stream().map(ObjectId::toString).collect(toSet()));
    }

    private <T extends Step> List<T> stepsOf(Class<T> kind) {
        return steps.values().stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
