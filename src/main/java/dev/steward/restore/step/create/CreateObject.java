package dev.steward.restore.step.create;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.step.aside.DropAside;
import dev.steward.schema.CreatableForm;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Creates something that the server does not have.
 *
 * @param uuid chosen beforehand, so that the journal knows the object; null where it has none, or the database chooses it
 * @param staging whether it is built under a name of its own, to be put in place later
 * @param loosened whether the statement has a setting that only the CREATE needs
 */
public record CreateObject(
        ObjectId id,
        Definition definition,
        @Nullable UUID uuid,
        OnCluster cluster,
        boolean staging,
        @Nullable CreationBatch batch,
        boolean loosened,
        Sql sql)
        implements Step {

    public static CreateObject of(
            ObjectId id,
            Definition definition,
            @Nullable UUID uuid,
            OnCluster cluster,
            boolean staging,
            @Nullable CreationBatch batch,
            Session session) {
        Definition creatable = CreatableForm.forServer(definition, session);
        Sql statement = creatable.create(nameOf(id, uuid, cluster), null);
        return new CreateObject(
                id, definition, uuid, cluster, staging, batch, !creatable.equals(definition), statement);
    }

    /** ATTACH does not check the query of a view. */
    public CreateObject byAttaching() {
        return new CreateObject(
                id, definition, uuid, cluster, staging, batch, loosened, definition.attach(nameOf(id, uuid, cluster)));
    }

    @Override
    public String description() {
        return "Create " + (id.isTable() ? definition.kind().noun() + " " : "") + id;
    }

    @Override
    public StepFacts facts() {
        return factsWith(uuid, "");
    }

    @Override
    public void check(Session session) {
        new CreationBatch().check(List.of(this), session);
    }

    @Override
    public void apply(Session session) {
        ReplaySettings.create(definition, sql, session);
        if (loosened && definition.kind() == ObjectKind.TABLE) {
            session.execute(Sql.of(
                    "ALTER TABLE ?? RESET SETTING ?", id.sql(), cluster, Sql.name(CreatableForm.ALLOW_DIMENSIONS)));
        }
    }

    @Override
    public boolean isPreparation() {
        return staging;
    }

    @Override
    public boolean discard(Session session) {
        return DropAside.discardStaged(id.table(), uuid, cluster, session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return new CreationBatch().readBack(List.of(this), session).get(0);
    }

    Optional<Effect> effectGiven(@Nullable Definition live, LiveSchema schema) {
        if (live == null || (uuid != null && !uuid.equals(live.uuid()))) {
            return Optional.empty();
        }
        StepFacts facts = factsWith(live.uuid(), id.isGlobal() ? ReplaceGlobal.digestOf(live) : "");
        if (Presence.of(live, () -> definition, schema) == Presence.IDENTICAL) {
            return Optional.of(Effect.of(facts));
        }
        String changes = String.join("; ", ParsedDefinition.of(definition).changesTo(ParsedDefinition.of(live)));
        String problem =
                "The server created " + id + " with a different definition than the backup's: " + changes + ".";
        return Optional.of(
                new Effect(facts, "", new Failure(problem, "Look at it before you use it, or undo the restore.")));
    }

    private StepFacts factsWith(@Nullable UUID known, String digest) {
        return id.isGlobal()
                ? new ObjectFacts.CreateGlobal(definition.kind(), id.name(), digest, cluster)
                : id.isTable()
                        ? new ObjectFacts.CreateObject(
                                id.database(), id.name(), known, staging, cluster, "", definition.uuid())
                        : new ObjectFacts.CreateDatabase(id.database(), known);
    }

    private static Sql nameOf(ObjectId id, @Nullable UUID uuid, OnCluster cluster) {
        return uuid == null ? Sql.of("??", id.sql(), cluster) : Sql.of("? UUID ??", id.sql(), uuid, cluster);
    }
}
