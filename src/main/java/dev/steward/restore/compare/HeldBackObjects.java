package dev.steward.restore.compare;

import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The objects that a restore leaves out, each with its reason, and all that needs them. The others are restored all the same. */
final class HeldBackObjects {
    private static final Remedy STREAMS =
            Remedy.of("When they may start, repeat the restore and allow that.", Action.START_STREAMS);

    private final RestoreRequest request;
    private final Map<ObjectId, RestoreItem> wanted;
    private final Map<ObjectId, Definition> outside;
    private final Dependents dependents;
    private final DefinerCheck definers;
    private final List<Note> notes = new ArrayList<>();
    private final Set<ObjectId> streams = new TreeSet<>();
    private final Map<ObjectId, Failure> obstacles = new TreeMap<>();
    private final Set<ObjectId> behindObstacles = new TreeSet<>();

    /** What is needed and not being restored is outside, if the server has it. */
    HeldBackObjects(
            RestoreRequest request,
            Map<ObjectId, RestoreItem> wanted,
            Map<ObjectId, Definition> outside,
            Dependents dependents,
            DefinerCheck definers) {
        this.request = request;
        this.wanted = wanted;
        this.outside = outside;
        this.dependents = dependents;
        this.definers = definers;
    }

    /** Asked in an order in which each object comes after those that it needs. */
    void consider(RestoreItem object, Set<ObjectId> needs) {
        ObjectId id = object.target();
        if (needs.stream().anyMatch(need -> obstacles.containsKey(need) || behindObstacles.contains(need))) {
            behindObstacles.add(id);
        } else if (needs.stream().anyMatch(streams::contains)
                || (!request.options().allows(Permission.STREAMS) && starts(object, needs))) {
            streams.add(id);
        } else if (!object.isFilledInPlace()) {
            definers.obstacleFor(object)
                    .or(() -> lacking(object, needs))
                    .ifPresent(obstacle -> obstacles.put(id, obstacle));
        }
    }

    /** On the objects that are restored although they lack something. */
    List<Note> notes() {
        return List.copyOf(notes);
    }

    boolean contains(ObjectId id) {
        return streams.contains(id) || obstacles.containsKey(id) || behindObstacles.contains(id);
    }

    /** Whether any object is left out for a reason that no permission can remove. */
    boolean hasObstacles() {
        return !obstacles.isEmpty();
    }

    /** Names all objects that are left out, and says what to do. */
    Optional<Failure> failure() {
        var all = new ArrayList<>(obstacles.values().stream().limit(5).toList());
        List<ObjectId> others = Stream.concat(obstacles.keySet().stream().skip(all.size()), behindObstacles.stream())
                .toList();
        if (!others.isEmpty()) {
            all.add(new Failure(
                    "These objects are left out too, for the same reasons or because they need an object that is left out: "
                            + Amounts.some(others) + ".",
                    ""));
        }
        if (!streams.isEmpty()) {
            all.add(new Failure(
                    "These objects are not restored, because they would start consuming or refreshing, or need an object that would: "
                            + Amounts.some(List.copyOf(streams)) + ".",
                    STREAMS));
        }
        return Failure.together(all);
    }

    /** A consumer alone reads nothing: it starts when a materialized view reads from it. */
    private boolean starts(RestoreItem object, Set<ObjectId> needs) {
        Definition definition = object.definition();
        if (definition.kind() != ObjectKind.MATERIALIZED_VIEW) {
            return consumes(object.target()) && dependents.anyFiresOn(object.target());
        }
        boolean wasDetached =
                request.backup().coverage().detached().contains(object.source().table());
        return definition.isRefreshable() || wasDetached || needs.stream().anyMatch(this::consumes);
    }

    private boolean consumes(ObjectId id) {
        return find(id).filter(definition -> TableEngine.of(definition).isConsumer())
                .isPresent();
    }

    /** A view and a dictionary can be there without what they read, unless that makes the inserts into another table fail. */
    private Optional<Failure> lacking(RestoreItem object, Set<ObjectId> needs) {
        List<ObjectId> absent =
                needs.stream().filter(id -> find(id).isEmpty()).sorted().toList();
        if (absent.isEmpty()) {
            return Optional.empty();
        }
        String problem = object.target() + " needs " + Amounts.some(absent)
                + ", which is neither on the server nor part of this restore.";
        Definition definition = object.definition();
        Optional<TableName> fed = Dependents.sourceOf(definition)
                .filter(source -> find(ObjectId.of(source)).isPresent());
        if ((definition.kind() == ObjectKind.TABLE && !definition.engine().equals("Alias")) || fed.isPresent()) {
            return Optional.of(new Failure(
                    problem
                            + fed.map(source -> " Every insert into " + source + " would fail.")
                                    .orElse("") + " It is left out.",
                    Remedy.of("Create what it needs first, or exclude it.", Action.EXCLUDE)));
        }
        notes.add(Note.warning(problem + " It is restored as it was, and will not work until what it needs exists."));
        return Optional.empty();
    }

    private Optional<Definition> find(ObjectId id) {
        return Optional.ofNullable(wanted.get(id))
                .map(RestoreItem::definition)
                .or(() -> Optional.ofNullable(outside.get(id)));
    }
}
