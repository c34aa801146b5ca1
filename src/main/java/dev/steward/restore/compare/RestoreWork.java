package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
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
import java.util.stream.Stream;

/**
 * The outcome of comparing a backup with a server: what has to be done. It does not say how.
 *
 * @param items all objects that the restore concerns and does not leave out, by their names on the server
 * @param needs for each that differs from the server, the objects that it needs
 * @param behind for each that differs, the tables that it passes queries and inserts on to
 * @param leftOut names the objects that cannot be restored, and why
 */
public record RestoreWork(
        Map<ObjectId, RestoreItem> items,
        Map<ObjectId, Set<ObjectId>> needs,
        Map<ObjectId, List<ObjectId>> behind,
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
            long tables = objects.stream()
                    .filter(object -> object.target().isTable() && object.owner() == null)
                    .count();
            requireNoneLive(differing, tables == 1);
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
        DependencyGraph.inOrder(needs)
                .forEach(id -> held.consider(requireNonNull(items.get(id)), requireNonNull(needs.get(id))));
        items.keySet().removeIf(held::contains);
        Map<ObjectId, List<ObjectId>> behind = differing.stream()
                .collect(toMap(
                        RestoreItem::target,
                        object -> graph.behind(object.source()).stream()
                                .map(request.renaming()::apply)
                                .toList()));
        var work = new RestoreWork(items, needs, behind, dependents, held.failure());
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
        Definition database = schema.definitions(List.of(id)).get(id);
        if (database == null) {
            throw new Refusal("The server no longer has the " + id + ".", "Create it, and try again.");
        }
        return new RestoreWork(
                Map.of(id, RestoreItem.of(id, id, database, database, schema), table.target(), table),
                Map.of(table.target(), Set.of()),
                Map.of(),
                new Dependents(session, Set.of()),
                Optional.empty());
    }

    /** By name. */
    public List<RestoreItem> differing() {
        return items.values().stream().filter(RestoreItem::differs).toList();
    }

    private static void requireNoneLive(List<RestoreItem> differing, boolean oneTable) {
        Action elsewhere = oneTable ? Action.OTHER_NAME : Action.OTHER_DATABASE;
        String orElsewhere = (oneTable ? "or restore under another name." : "or restore into another database.")
                + " What is replaced is set aside until you purge it.";
        List<ObjectId> redefined = namesOf(differing, Presence.DIFFERENT);
        if (!redefined.isEmpty()) {
            throw new Refusal(
                    existing(redefined) + ", with a different definition than in the backup.",
                    Remedy.of("Replace what is on the server, " + orElsewhere, Action.REPLACE, elsewhere));
        }
        List<ObjectId> filled = namesOf(differing, Presence.OTHER_ROWS);
        if (!filled.isEmpty()) {
            String counts = differing.stream()
                    .filter(object -> filled.equals(List.of(object.target())))
                    .flatMap(object -> Stream.ofNullable(object.rows()))
                    .map(rows -> " The server has " + Amounts.count(rows.liveRows(), "row") + ", and the backup has "
                            + rows.inWords() + ".")
                    .collect(joining());
            throw new Refusal(
                    existing(filled) + ", and the rows there are not known to be those in the backup." + counts,
                    Remedy.of(
                            "Replace the live rows, append the backup's rows, " + orElsewhere,
                            Action.REPLACE,
                            Action.APPEND,
                            elsewhere));
        }
    }

    private static String existing(List<ObjectId> names) {
        return Amounts.some(names) + (names.size() == 1 ? " already exists" : " already exist") + " on the server";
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
