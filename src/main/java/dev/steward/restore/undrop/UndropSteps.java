package dev.steward.restore.undrop;

import static java.util.stream.Collectors.toSet;

import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.restore.step.create.CheckViewQuery;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.schema.ObjectId;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Puts the steps of an undrop in order. Clients insert as soon as a table is back, so each of its materialized views comes before it,
 * and after all that the view needs.
 */
final class UndropSteps {
    private final Map<ObjectId, DroppedTable> kept;
    private final Set<ObjectId> seen = new HashSet<>();
    private final Map<Step, Subject> steps = new LinkedHashMap<>();
    private final Map<Step, Subject> checks = new LinkedHashMap<>();
    private final Map<String, String> obstacles = new TreeMap<>();
    private final Set<ObjectId> retired = new TreeSet<>();

    /** The kept tables are all that the server can bring back. */
    UndropSteps(Map<ObjectId, DroppedTable> kept) {
        this.kept = kept;
    }

    /** A table needs no other step, so it comes back even if one of its views fails. */
    void add(DroppedTable table) {
        steps.put(table, Subject.of(table.name()));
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
                        .ifPresentOrElse(why -> obstacles.put(view.table().inQueryLog(), why), () -> add(view, views));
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

    /** In the order in which they run. */
    Map<Step, Subject> all() {
        var all = new LinkedHashMap<>(steps);
        all.putAll(checks);
        return all;
    }

    /** Why each view cannot come back, by its name in the query log. */
    Map<String, String> obstacles() {
        return obstacles;
    }

    List<ObjectId> retired() {
        return List.copyOf(retired);
    }

    private void create(ObjectId id, SavedViews views) {
        Set<ObjectId> needs = views.needsOf(id);
        needs.forEach(need -> add(need, views));
        CreateObject creation = views.creationOf(id);
        steps.put(creation, new Subject(id.toString(), needs.stream().map(ObjectId::toString).collect(toSet())));
        views.sourceOf(id).ifPresent(source -> checks.put(new CheckAttachedView(creation), new Subject(id.toString(), Set.of(source.toString()))));
    }
}
