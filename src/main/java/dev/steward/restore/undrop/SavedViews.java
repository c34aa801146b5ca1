package dev.steward.restore.undrop;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.table.Dependents;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;

/** The materialized views that a backup has and the server lacks, and whether each can come back with the dropped tables. */
final class SavedViews {
    private final Backup backup;
    private final DependencyGraph graph;
    private final Map<ObjectId, DroppedTable> kept;
    private final Session session;
    private final Map<ObjectId, List<ObjectId>> bySource = new HashMap<>();
    private final Map<String, ViewLog.Fate> fates;
    private final Map<ObjectId, Boolean> live = new HashMap<>();

    /** The kept tables are all that the server can bring back. */
    SavedViews(Backup backup, Map<ObjectId, DroppedTable> kept, ViewLog log, Session session) {
        this.backup = backup;
        this.kept = kept;
        this.session = session;
        graph = new DependencyGraph(backup);
        var gone = new TreeSet<>(backup.tables().stream()
                .filter(table -> table.kind() == ObjectKind.MATERIALIZED_VIEW)
                .map(table -> ObjectId.of(table.name()))
                .toList());
        gone.removeAll(new LiveSchema(session).definitions(gone).keySet());
        backup.fetch(gone, session.job());
        gone.forEach(view -> sourceOf(view)
                .ifPresent(source -> bySource.computeIfAbsent(source, absent -> new ArrayList<>())
                        .add(view)));
        fates = log.fatesOf(gone.stream().map(ObjectId::table).toList(), backup.info());
    }

    /** Those that processed the inserts into this table. */
    List<ObjectId> firingOn(ObjectId table) {
        return bySource.getOrDefault(table, List.of());
    }

    /** The sources of the views that the query log names. Such a table may have no files, or be in another database. */
    List<ObjectId> sourcesOf(Set<String> logged) {
        return bySource.keySet().stream()
                .filter(source -> firingOn(source).stream()
                        .anyMatch(view -> logged.contains(view.table().inQueryLog())))
                .sorted()
                .toList();
    }

    Optional<ObjectId> sourceOf(ObjectId id) {
        return definitionOf(id).flatMap(Dependents::sourceOf).map(ObjectId::of);
    }

    boolean isRetired(ObjectId view) {
        return fates.get(view.table().inQueryLog()) == ViewLog.Fate.RETIRED;
    }

    /** Whether it has to be created, because the server neither has it nor keeps it. */
    boolean isGone(ObjectId id) {
        return !kept.containsKey(id)
                && !LiveSchema.isBuiltIn(id.database())
                && !live.computeIfAbsent(
                        id,
                        absent -> !new LiveSchema(session)
                                .definitions(List.of(id))
                                .isEmpty());
    }

    /** What must be there before an insert reaches the object, apart from the table that the insert comes from. */
    SortedSet<ObjectId> needsOf(ObjectId id) {
        var needs = new TreeSet<ObjectId>();
        definitionOf(id).ifPresent(definition -> {
            needs.addAll(graph.needs(id));
            innerTableOf(id).ifPresent(needs::add);
            sourceOf(id).ifPresent(needs::remove);
        });
        return needs;
    }

    /** Why the view cannot come back as it was, in a sentence. Empty if it can. */
    Optional<String> obstacleTo(ObjectId view) {
        var seen = new HashSet<ObjectId>();
        for (var open = new ArrayDeque<>(List.of(view)); !open.isEmpty(); ) {
            ObjectId id = open.pop();
            if (seen.add(id) && isGone(id)) {
                Optional<String> obstacle = ownObstacleTo(id);
                if (obstacle.isPresent()) {
                    return obstacle;
                }
                open.addAll(needsOf(id));
                sourceOf(id).ifPresent(open::add);
            }
        }
        return Optional.empty();
    }

    /** A view is attached, because its source is not there yet. Under its old UUID it finds its inner table again. */
    CreateObject creationOf(ObjectId id) {
        Definition definition = backup.definitionOf(id);
        UUID uuid = innerTableOf(id).isPresent() ? definition.uuid() : UUID.randomUUID();
        CreateObject creation = CreateObject.of(id, definition, uuid, OnCluster.NONE, false, null, session);
        return List.of(ObjectKind.VIEW, ObjectKind.MATERIALIZED_VIEW).contains(definition.kind())
                ? creation.byAttaching()
                : creation;
    }

    private Optional<ObjectId> innerTableOf(ObjectId id) {
        return definitionOf(id)
                .flatMap(definition ->
                        InnerTables.of(id.table(), definition).stream().findFirst())
                .map(ObjectId::of);
    }

    private Optional<Definition> definitionOf(ObjectId id) {
        return Optional.of(id).filter(any -> id.isTable() && backup.holds(id)).map(backup::definitionOf);
    }

    private Optional<String> ownObstacleTo(ObjectId id) {
        if (id.isTable() && InnerTables.isInner(id.name())) {
            return Optional.of("The server has not kept its rows, or it was created again after the backup.");
        }
        Definition definition = definitionOf(id).orElse(null);
        if (definition == null) {
            return Optional.of("It needs " + id + ", which the server has not kept.");
        }
        TableEngine engine = TableEngine.of(definition);
        if (definition.isRefreshable()
                || (definition.kind() == ObjectKind.TABLE && (engine.storesRows() || engine.isConsumer()))) {
            return Optional.of("It needs " + id + ", which has to be restored.");
        }
        if (fates.getOrDefault(id.table().inQueryLog(), ViewLog.Fate.UNCHANGED) != ViewLog.Fate.UNCHANGED) {
            return Optional.of(id + " was changed after backup " + backup.name() + ".");
        }
        if (definition.hasMaskedSecret()) {
            return Optional.of("Backup " + backup.name() + " lacks the credentials of " + id + ".");
        }
        try {
            creationOf(id).check(session);
            return Optional.empty();
        } catch (Refusal denied) {
            return Optional.of(denied.problem());
        }
    }
}
