package dev.steward.restore.step.create;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.TableGrants;
import dev.steward.failure.Refusal;
import dev.steward.journal.Batch;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks and reads back any number of creations in a few queries. */
public final class CreationBatch implements Batch {
    @Override
    public void check(List<Step> steps, Session session) {
        List<CreateObject> creations = creationsAmong(steps);
        creations.stream()
                .collect(groupingBy(creation -> List.of(
                        creation.definition().kind().createGrant(),
                        creation.id().database())))
                .values()
                .forEach(alike -> requireGrants(alike, session));
        Set<ObjectId> present = new LiveSchema(session)
                .definitions(creations.stream().map(CreateObject::id).toList())
                .keySet();
        if (!present.isEmpty()) {
            throw new Refusal(
                    Amounts.some(List.copyOf(present)) + " was created after the plan was made.",
                    "Nothing was changed. Plan the restore again.");
        }
    }

    @Override
    public List<Optional<Effect>> readBack(List<Step> steps, Session session) {
        var schema = new LiveSchema(session);
        List<CreateObject> creations = creationsAmong(steps);
        Map<ObjectId, Definition> live =
                schema.definitions(creations.stream().map(CreateObject::id).toList());
        return creations.stream()
                .map(creation -> creation.effectGiven(live.get(creation.id()), schema))
                .toList();
    }

    private static void requireGrants(List<CreateObject> alike, Session session) {
        CreateObject first = alike.get(0);
        String grant = first.definition().kind().createGrant();
        if (first.id().isGlobal()) {
            session.requireGrant(
                    Sql.of(grant + (first.id().group() == ObjectId.Group.NAMED_COLLECTION ? " ON *" : " ON *.*")));
        } else if (first.id().isTable()) {
            var grants = new TableGrants(session);
            alike.forEach(creation -> grants.require(grant, creation.id().table()));
        } else {
            session.requireGrant(Sql.of(grant + " ON ?.*", Sql.name(first.id().database())));
        }
    }

    private static List<CreateObject> creationsAmong(List<Step> steps) {
        return steps.stream().map(CreateObject.class::cast).toList();
    }
}
