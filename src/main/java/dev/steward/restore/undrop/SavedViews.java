package dev.steward.restore.undrop;

import dev.steward.archive.Backup;
import dev.steward.archive.TableEntry;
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
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;

/** The materialized views that a backup has and the server lacks, and whether each can come back with the dropped tables. */
final class SavedViews {
    /** A view that was dropped this recently is taken for a part of the accident. */
    private static final Duration RECENT = Duration.ofMinutes(15);

    private final Backup backup;
    private final DependencyGraph graph;
    private final Map<ObjectId, DroppedTable> kept;
    private final Session session;
    private final Map<ObjectId, List<ObjectId>> bySource = new HashMap<>();
    private final Map<String, ViewLog.Fate> fates;
    private final Set<String> lost;
    private final Dependents dependents;
    private final Map<ObjectId, Boolean> live = new HashMap<>();

    /** The kept tables are all that the server can bring back. The fates and the lost views are from the query log. */
    SavedViews(
            Backup backup,
            Map<ObjectId, DroppedTable> kept,
            Map<String, ViewLog.Fate> fates,
            Set<String> lost,
            Session session) {
        this.backup = backup;
        this.kept = kept;
        this.fates = fates;
        this.lost = lost;
        this.session = session;
        graph = new DependencyGraph(backup);
        dependents = new Dependents(session, Set.of());
        var gone = new TreeSet<>(backup.tables().stream()
                .filter(table -> table.kind() == ObjectKind.MATERIALIZED_VIEW)
                .map(table -> ObjectId.of(table.name()))
                .toList());
        gone.removeAll(new LiveSchema(session).definitions(gone).keySet());
        backup.fetch(gone, session.job());
        gone.forEach(view -> sourceOf(view)
                .ifPresent(source -> bySource.computeIfAbsent(source, absent -> new ArrayList<>())
                        .add(view)));
    }

    Backup backup() {
        return backup;
    }

    /** Those that processed the inserts into this table. */
    List<ObjectId> firingOn(ObjectId table) {
        return bySource.getOrDefault(table, List.of());
    }

    /** The sources of the views that the query log names. Such a table may have no files, or be in another database. */
    List<ObjectId> sourcesOfLostViews() {
        return bySource.keySet().stream()
                .filter(source -> firingOn(source).stream()
                        .anyMatch(view -> lost.contains(view.table().inQueryLog())))
                .sorted()
                .toList();
    }

    Optional<ObjectId> sourceOf(ObjectId id) {
        return definitionOf(id).flatMap(Dependents::sourceOf).map(ObjectId::of);
    }

    /** Where the view writes: its target, or its inner table. */
    Optional<ObjectId> targetOf(ObjectId view) {
        return definitionOf(view).flatMap(Definition::target).map(ObjectId::of).or(() -> innerTableOf(view));
    }

    /** When it was dropped by its own name, if it was. */
    Optional<Instant> droppedAt(ObjectId id) {
        return fateOf(id).dropped();
    }

    /** Whether it was dropped on purpose: long ago, or to make way for another view with the same source and target. */
    boolean isRetired(ObjectId view) {
        Optional<TableName> target = backup.definitionOf(view).target();
        boolean hasSuccessor = target.isPresent()
                && dependents.firingOn(sourceOf(view).orElseThrow()).stream()
                        .anyMatch(other -> other.definition().target().equals(target));
        return droppedAt(view)
                .filter(time -> hasSuccessor
                        || (time.isBefore(session.now().minus(RECENT))
                                && !lost.contains(view.table().inQueryLog())))
                .isPresent();
    }

    /** What the backup has in this database, and the server neither has nor keeps. */
    List<ObjectId> goneFrom(String database) {
        var gone = new TreeSet<>(backup.objects().stream()
                .filter(id -> id.isTable() && id.database().equals(database) && !kept.containsKey(id))
                .toList());
        gone.removeAll(new LiveSchema(session).definitions(gone).keySet());
        return List.copyOf(gone);
    }

    /** The view that this inner table belongs to. */
    Optional<TableName> ownerOf(TableName inner) {
        return backup.tables().stream()
                .filter(view -> view.name().database().equals(inner.database())
                        && InnerTables.nameFor(view.name().table(), view.uuid()).equals(inner.table()))
                .map(TableEntry::name)
                .findFirst();
    }

    /** Whether it has to be created, because the server neither has it nor keeps it. */
    boolean isGone(ObjectId id) {
        return !kept.containsKey(id) && !isLive(id);
    }

    boolean isLive(ObjectId id) {
        return !kept.containsKey(id)
                && (LiveSchema.isBuiltIn(id.database())
                        || live.computeIfAbsent(
                                id,
                                absent -> !new LiveSchema(session)
                                        .definitions(List.of(id))
                                        .isEmpty()));
    }

    /** What must be there before an insert reaches the object, apart from the table that the insert comes from. */
    SortedSet<ObjectId> needsOf(ObjectId id) {
        var needs = new TreeSet<ObjectId>();
        definitionOf(id).ifPresent(definition -> {
            needs.addAll(graph.needs(id));
            // A Merge table works without a member that is gone for good.
            graph.behind(id).stream()
                    .filter(table ->
                            !isGone(table) || ownObstacleTo(table, "It").isEmpty())
                    .forEach(needs::add);
            innerTableOf(id).ifPresent(needs::add);
            sourceOf(id).ifPresent(needs::remove);
        });
        return needs;
    }

    /** Why the view cannot come back as it was, in a sentence. Empty if it can. */
    Optional<String> obstacleTo(ObjectId view) {
        return closureOf(view).stream()
                .filter(this::isGone)
                .flatMap(id -> ownObstacleTo(id, id.equals(view) ? "It" : "It needs " + id + ", which").stream())
                .findFirst();
    }

    /** The object, and all that it needs or is fed by. It does not look behind what the server has or keeps. */
    Set<ObjectId> closureOf(ObjectId first) {
        var found = new LinkedHashSet<ObjectId>();
        for (var open = new ArrayDeque<>(List.of(first)); !open.isEmpty(); ) {
            ObjectId id = open.pop();
            if (found.add(id) && isGone(id)) {
                open.addAll(needsOf(id));
                sourceOf(id).ifPresent(open::add);
            }
        }
        return found;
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

    private ViewLog.Fate fateOf(ObjectId id) {
        return fates.getOrDefault(id.table().inQueryLog(), ViewLog.Fate.UNTOUCHED);
    }

    /** The subject begins the sentence. */
    private Optional<String> ownObstacleTo(ObjectId id, String subject) {
        if (id.isTable() && InnerTables.isInner(id.name())) {
            return Optional.of("The server has not kept its rows, or it was created again after the backup.");
        }
        Definition definition = definitionOf(id).orElse(null);
        if (definition == null) {
            return Optional.of(subject + " is gone too.");
        }
        TableEngine engine = TableEngine.of(definition);
        if (definition.isRefreshable()
                || (definition.kind() == ObjectKind.TABLE && (engine.storesRows() || engine.isConsumer()))) {
            return Optional.of(subject + " has to be restored.");
        }
        if (fateOf(id).changed()) {
            return Optional.of(subject + " was changed after backup " + backup.name() + ", as the query log shows.");
        }
        if (definition.hasMaskedSecret()) {
            return Optional.of(subject + " has credentials that backup " + backup.name() + " lacks.");
        }
        try {
            creationOf(id).check(session);
            return Optional.empty();
        } catch (Refusal denied) {
            return Optional.of(denied.problem());
        }
    }
}
