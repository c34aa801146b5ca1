package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.restore.request.NodeRole;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.table.Replication;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Pairs the chosen objects of a backup with what the server has under their new names. */
public final class ObjectMatching {
    private final RestoreRequest request;
    private final NodeRole role;
    private final Backup backup;
    private final DependencyGraph graph;
    private final LiveSchema schema;
    private final DefinerCheck definers;
    private final Job job;

    public ObjectMatching(
            RestoreRequest request, NodeRole role, DependencyGraph graph, DefinerCheck definers, Session session) {
        this.role = role;
        this.request = request;
        this.graph = graph;
        this.definers = definers;
        backup = request.backup();
        schema = new LiveSchema(session);
        job = session.job();
    }

    /** By target, with a database for each table, and the inner tables of each TimeSeries table. */
    public Noted<Map<ObjectId, RestoreItem>> of(Set<ObjectId> chosen) {
        var notes = new ArrayList<Note>();
        var sources = new TreeMap<ObjectId, ObjectId>();
        for (ObjectId source : chosen) {
            ObjectId target = request.renaming().apply(source);
            ObjectId other = sources.put(target, source);
            if (other != null && source.isTable()) {
                throw new BadInput(
                        other + " and " + source + " would get the same name.", "Restore them under different names.");
            }
            if (target.database().equals(AsideNames.DATABASE)) {
                throw new BadInput(
                        "The database " + AsideNames.DATABASE + " is Steward's own.", "Restore into another one.");
            }
        }
        List.copyOf(sources.entrySet()).stream()
                .filter(object -> object.getKey().isTable())
                .forEach(object -> sources.putIfAbsent(
                        ObjectId.ofDatabase(object.getKey().database()),
                        ObjectId.ofDatabase(object.getValue().database())));
        Map<ObjectId, Definition> live = schema.definitions(sources.keySet());
        var wanted = new TreeMap<ObjectId, RestoreItem>();
        sources.forEach((target, source) -> {
            job.throwIfCancelled();
            Definition present = live.get(target);
            boolean isDatabase = present != null && present.kind() == ObjectKind.DATABASE;
            Definition definition =
                    isDatabase ? requireNonNull(present) : definitionFor(source).addingTo(notes);
            wanted.put(target, RestoreItem.of(source, target, definition, present, schema));
        });
        List.copyOf(wanted.values()).stream()
                .filter(object ->
                        object.target().isTable() && object.definition().body().contains("TimeSeries"))
                .flatMap(object -> innerTablesOf(object, wanted))
                .forEach(inner -> wanted.put(inner.target(), inner));
        return new Noted<>(wanted, notes);
    }

    private Noted<Definition> definitionFor(ObjectId source) {
        Definition renamed = role.adapting()
                .apply(
                        request.renaming().equals(Renaming.NONE)
                                ? backup.definitionOf(source)
                                : graph.of(source).renamed(request.renaming()::apply));
        return definers.fit(
                request.renaming().apply(source),
                request.engines() == null ? renamed : Replication.fit(renamed, request.engines(), null, false));
    }

    /** Their names are made of their owner's UUID: the live one if that table stays, and else the one that it will get. */
    private Stream<RestoreItem> innerTablesOf(RestoreItem owner, Map<ObjectId, RestoreItem> wanted) {
        boolean stays = owner.presence() == Presence.IDENTICAL;
        String database = requireNonNull(
                        wanted.get(ObjectId.ofDatabase(owner.target().database())))
                .definition()
                .engine();
        UUID uuid = stays
                ? owner.liveObject().definition().uuid()
                : List.of("Memory", "Ordinary").contains(database) ? null : owner.newUuid();
        List<TableName> saved = InnerTables.of(owner.source().table(), backup.definitionOf(owner.source()));
        List<TableName> targets =
                InnerTables.of(owner.table(), owner.definition().withUuid(uuid));
        return IntStream.range(0, owner.definition().kind() == ObjectKind.TABLE ? saved.size() : 0)
                .filter(role -> backup.table(saved.get(role)).isPresent())
                .mapToObj(at -> {
                    ObjectId source = ObjectId.of(saved.get(at));
                    Definition definition = definitionFor(source).value();
                    Optional<LiveObject> live = stays ? schema.object(targets.get(at)) : Optional.empty();
                    Definition present = live.map(LiveObject::definition).orElse(null);
                    return RestoreItem.of(source, ObjectId.of(targets.get(at)), definition, present, schema)
                            .ownedBy(owner.target());
                });
    }
}
