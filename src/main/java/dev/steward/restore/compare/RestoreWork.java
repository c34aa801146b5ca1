package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Noted;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.table.Dependents;
import dev.steward.text.Amounts;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * The outcome of comparing a backup with a server: what has to be done, and in which order. It does not say how.
 *
 * @param items all objects that the restore concerns and does not leave out, by their names on the server
 * @param levels those that differ from the server; each level needs only earlier ones
 * @param needs for each of those, the objects that it needs
 * @param leftOut names the objects that cannot be restored, and why
 */
public record RestoreWork(
        Map<ObjectId, RestoreItem> items,
        List<List<RestoreItem>> levels,
        Map<ObjectId, Set<ObjectId>> needs,
        Dependents dependents,
        Optional<Failure> leftOut) {
    public static Noted<RestoreWork> of(
            List<RestoreItem> objects,
            RestoreRequest request,
            DependencyGraph graph,
            DefinerCheck definers,
            Session session) {
        var items = new TreeMap<ObjectId, RestoreItem>();
        objects.forEach(object -> items.put(object.target(), object));
        List<RestoreItem> differing =
                objects.stream().filter(RestoreItem::differs).toList();
        if (!request.options().replaces()) {
            requireNoneLive(differing);
        }
        Map<ObjectId, Set<ObjectId>> needs = differing.stream()
                .collect(toMap(RestoreItem::target, object -> needsOf(object, graph, request.renaming())));
        var dependents = new Dependents(session, Set.copyOf(items.keySet()));
        Map<ObjectId, Definition> outside = new LiveSchema(session)
                .definitions(needs.values().stream()
                        .flatMap(Set::stream)
                        .filter(id -> !items.containsKey(id))
                        .collect(toSet()));
        var held = new HeldBackObjects(request, Map.copyOf(items), outside, dependents, definers);
        List<List<ObjectId>> order = DependencyGraph.levels(needs);
        order.stream()
                .flatMap(List::stream)
                .forEach(id -> held.consider(requireNonNull(items.get(id)), requireNonNull(needs.get(id))));
        items.keySet().removeIf(held::contains);
        var work = new RestoreWork(
                items,
                order.stream()
                        .map(level -> level.stream()
                                .filter(items::containsKey)
                                .map(id -> requireNonNull(items.get(id)))
                                .toList())
                        .toList(),
                needs,
                dependents,
                held.failure());
        if (held.hasObstacles()
                && work.differing().stream()
                        .allMatch(object -> object.definition().kind() == ObjectKind.DATABASE)) {
            Failure why = held.failure().orElseThrow();
            throw new Refusal(why.problem(), why.remedy());
        }
        return new Noted<>(work, held.notes());
    }

    /** For one table that needs nothing but its database, which the server has. */
    public static RestoreWork ofTable(RestoreItem table, Session session) {
        var schema = new LiveSchema(session);
        ObjectId id = ObjectId.ofDatabase(table.target().database());
        Definition database = Optional.ofNullable(
                        schema.definitions(List.of(id)).get(id))
                .orElseThrow(
                        () -> new Refusal("The server no longer has the " + id + ".", "Create it, and try again."));
        return new RestoreWork(
                Map.of(id, RestoreItem.of(id, id, database, database, schema), table.target(), table),
                List.of(List.of(table)),
                Map.of(table.target(), Set.of()),
                new Dependents(session, Set.of()),
                Optional.empty());
    }

    /** By name. */
    public List<RestoreItem> differing() {
        return items.values().stream().filter(RestoreItem::differs).toList();
    }

    private static void requireNoneLive(List<RestoreItem> differing) {
        List<ObjectId> redefined = namesOf(differing, Presence.DIFFERENT);
        if (!redefined.isEmpty()) {
            throw new Refusal(
                    Amounts.some(redefined)
                            + " already exists on the server, with a different definition than in the backup.",
                    Remedy.of(
                            "Replace it, or restore it under another name. What is replaced is set aside until you purge it.",
                            Action.REPLACE,
                            Action.OTHER_NAME));
        }
        List<ObjectId> filled = namesOf(differing, Presence.OTHER_ROWS);
        if (!filled.isEmpty()) {
            throw new Refusal(
                    Amounts.some(filled)
                            + " already exists on the server, and its rows are not known to be those in the backup.",
                    Remedy.of(
                            "Replace its rows, append the backup's rows, or restore it under another name. What is replaced is set aside until you purge it.",
                            Action.REPLACE,
                            Action.APPEND,
                            Action.OTHER_NAME));
        }
    }

    private static List<ObjectId> namesOf(List<RestoreItem> objects, Presence presence) {
        return objects.stream()
                .filter(object -> object.presence() == presence && !object.isAppended())
                .map(object -> requireNonNullElse(object.owner(), object.target()))
                .distinct()
                .toList();
    }

    private static Set<ObjectId> needsOf(RestoreItem object, DependencyGraph graph, Renaming renaming) {
        Set<ObjectId> needs = graph.needs(object.source()).stream()
                .map(renaming::apply)
                .filter(id -> !LiveSchema.isBuiltIn(id.database()))
                .collect(toCollection(HashSet::new));
        if (object.target().isTable()) {
            needs.add(ObjectId.ofDatabase(object.target().database()));
        }
        Optional.ofNullable(object.owner()).ifPresent(needs::add);
        needs.remove(object.target());
        return needs;
    }
}
