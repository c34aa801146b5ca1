package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides under which name, UUID and Keeper path the objects of a restore are created. */
final class ObjectIdentities {
    private final RestoreRequest request;
    private final Session session;
    private final Map<ObjectId, RestoreItem> wanted;
    private final List<Note> notes;

    ObjectIdentities(RestoreRequest request, Session session, Map<ObjectId, RestoreItem> wanted, List<Note> notes) {
        this.request = request;
        this.session = session;
        this.wanted = wanted;
        this.notes = notes;
    }

    /** Under its own name. */
    CreateObject inPlace(RestoreItem object, @Nullable CreationBatch together) {
        return creation(object, object.definition(), object.target(), object.newUuid(), together);
    }

    /** The shape is the object's own definition, or that of its inner table. */
    CreateObject staged(RestoreItem object, Definition shape, boolean takesItsName, @Nullable CreationBatch together) {
        UUID uuid = UUID.randomUUID();
        TableName name = AsideNames.forObjectIn(
                object.target().database(), takesItsName ? databaseEngineOf(object) : "Atomic", shape.kind(), uuid);
        return creation(object, shape, ObjectId.of(name), uuid, together);
    }

    StagingTable builtBy(CreateObject staged, RestoreItem object) {
        return new StagingTable(
                new SwapNames(object.target().table(), staged.id().table(), staged.cluster()),
                staged.uuid(),
                new WorkTables(UUID.randomUUID()));
    }

    /** A Replicated database sends each statement to its replicas itself. */
    String clusterFor(RestoreItem object) {
        return isManaged(databaseEngineOf(object)) ? "" : request.cluster();
    }

    /** With the credentials that the backup lacks. */
    Definition filled(RestoreItem object, Definition definition) {
        return HiddenSecrets.fill(
                object.source(), definition, request.secrets().getOrDefault(object.source(), List.of()));
    }

    String databaseEngineOf(RestoreItem object) {
        RestoreItem database =
                requireNonNull(wanted.get(ObjectId.ofDatabase(object.target().database())));
        String engine = TableEngine.of(requireNonNullElse(database.live(), database.definition()))
                .name();
        return engine.isEmpty() ? "Atomic" : engine;
    }

    static boolean isManaged(String databaseEngine) {
        return databaseEngine.equals("Replicated") || databaseEngine.equals("Shared");
    }

    private CreateObject creation(
            RestoreItem object, Definition shape, ObjectId name, UUID fresh, @Nullable CreationBatch together) {
        boolean table = name.isTable();
        String database =
                !table ? "" : name.database().equals(AsideNames.DATABASE) ? "Atomic" : databaseEngineOf(object);
        boolean original = !object.isCopy()
                && object.live() == null
                && object.owner() == null
                && shape.kind() == object.definition().kind();
        Definition definition = filled(object, shape);
        boolean replicated =
                definition.body().contains("Replicated") || definition.body().contains("Shared");
        if (replicated) {
            definition = Replication.fit(definition, null, original ? null : fresh, isManaged(database));
        }
        boolean takesUuid = table
                ? database.equals("Atomic")
                : !name.isGlobal() && TableEngine.of(definition).name().equals("Atomic");
        UUID uuid = !takesUuid
                ? null
                : replicated && original
                        ? rejoiningUuid(object.target(), definition).orElse(fresh)
                        : fresh;
        return CreateObject.of(
                name,
                definition,
                uuid,
                table ? clusterFor(object) : request.cluster(),
                !name.equals(object.target()),
                together,
                session);
    }

    /** A lost replica whose Keeper path is made of its UUID finds its peers only under the old one. */
    private Optional<UUID> rejoiningUuid(ObjectId name, Definition definition) {
        Optional<UUID> old = Optional.ofNullable(definition.uuid())
                .filter(uuid -> request.cluster().isEmpty()
                        && Replication.isFoundByUuid(TableEngine.of(definition))
                        && !new LiveSchema(session).isTaken(uuid));
        old.ifPresent(uuid -> notes.add(Note.info(name + " keeps its UUID, of which its Keeper path is made.")));
        return old;
    }
}
