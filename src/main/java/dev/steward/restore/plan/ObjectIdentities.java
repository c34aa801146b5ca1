package dev.steward.restore.plan;

import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.CreationBatch;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.Replication;
import dev.steward.table.SwapNames;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides under which name, UUID and Keeper path the objects of a restore are created. */
record ObjectIdentities(PlanContext context) {

    /** Creates the object under its live name. */
    CreateObject inPlace(RestoreItem object, @Nullable CreationBatch batch) {
        Definition replica = context.joined().get(object.target());
        if (replica == null) {
            return creation(object, object.definition(), object.target(), object.newUuid(), batch);
        }
        RegisteredReplica.requireNone(object.table(), replica, context.session());
        return CreateObject.of(
                object.target(), replica, replica.uuid(), OnCluster.NONE, false, batch, context.session());
    }

    /** The shape is the object's own definition, or that of its inner table. */
    CreateObject staged(RestoreItem object, Definition shape, boolean takesItsName, @Nullable CreationBatch batch) {
        UUID uuid = UUID.randomUUID();
        String engine = takesItsName ? context.databaseEngineOf(object) : "Atomic";
        TableName name = AsideNames.forObjectIn(object.target().database(), engine, shape.kind(), uuid);
        return creation(object, shape, ObjectId.of(name), uuid, batch);
    }

    StagingTable builtBy(CreateObject staged, RestoreItem object) {
        var names = new SwapNames(object.table(), staged.id().table(), staged.cluster());
        return new StagingTable(names, staged.uuid(), WorkTables.fresh());
    }

    private CreateObject creation(
            RestoreItem object, Definition shape, ObjectId name, UUID fresh, @Nullable CreationBatch batch) {
        boolean table = name.isTable();
        String database =
                !table ? "" : name.database().equals(AsideNames.DATABASE) ? "Atomic" : context.databaseEngineOf(object);
        boolean original = !object.isCopy()
                && object.live() == null
                && object.owner() == null
                && shape.kind() == object.definition().kind()
                // The server would choose another UUID for the inner table on each node, so the path must not depend on
                // it.
                && !(shape.kind() == ObjectKind.MATERIALIZED_VIEW && Replication.isFoundByUuid(TableEngine.of(shape)));
        Definition definition = context.withSecrets(object, shape);
        boolean replicated =
                definition.body().contains("Replicated") || definition.body().contains("Shared");
        if (replicated) {
            definition = Replication.fit(definition, null, original ? null : fresh, Replication.isManaged(database));
        }
        boolean takesUuid = table
                ? database.equals("Atomic")
                : !name.isGlobal() && TableEngine.of(definition).name().equals("Atomic");
        UUID uuid = !takesUuid
                ? null
                : replicated && original ? rejoiningUuid(definition).orElse(fresh) : fresh;
        if (replicated && original && table && !Replication.isManaged(database)) {
            RegisteredReplica.requireNone(object.table(), definition.withUuid(uuid), context.session());
        }
        OnCluster cluster = table ? context.clusterFor(object) : context.cluster();
        boolean staging = !name.equals(object.target());
        return CreateObject.of(name, definition, uuid, cluster, staging, batch, context.session());
    }

    /** A lost replica whose Keeper path is made of its UUID finds its peers only under the old one. */
    private Optional<UUID> rejoiningUuid(Definition definition) {
        return Optional.ofNullable(definition.uuid())
                .filter(uuid -> context.cluster().isNone()
                        && Replication.isFoundByUuid(TableEngine.of(definition))
                        && !new LiveSchema(context.session()).isTaken(uuid));
    }
}
