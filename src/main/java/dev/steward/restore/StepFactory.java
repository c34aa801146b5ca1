package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the objects of a restore into steps, a level at a time. */
final class StepFactory {
    private final RestoreRequest request;
    private final Session session;
    private final Map<ObjectId, Wanted> wanted;

    private final Replacer replacer;
    private final List<Note> notes;

    StepFactory(
            RestoreRequest request,
            Session session,
            Map<ObjectId, Wanted> wanted,
            Dependents dependents,
            List<Note> notes) {
        this.request = request;
        this.session = session;
        this.wanted = wanted;
        this.notes = notes;
        if (!request.cluster().isEmpty() && !new LiveSchema(session).clusters().contains(request.cluster())) {
            throw new Failure(
                    "This server is in no cluster named " + request.cluster() + ".", "system.clusters lists them.");
        }

        replacer = new Replacer(request, session, dependents, notes);
    }

    /** What is only created comes first, and runs side by side. */
    List<Step> stepsFor(List<Wanted> level) {
        var together = new Creations();
        var steps = new ArrayList<Step>();
        level.stream()
                .filter(object -> object.live() == null)
                .forEach(object -> steps.add(creation(object, object.target(), together)));
        for (Wanted object : level) {
            if (object.live() != null) {
                steps.addAll(
                        object.target().isGlobal()
                                ? List.of(ReplaceGlobal.of(
                                        object.target(), object.live(), filled(object), request.cluster()))
                                : replacer.stepsFor(
                                        object,
                                        databaseEngineOf(object),
                                        name -> creation(object, ObjectId.of(name), null)));
            }
        }
        return steps;
    }

    private CreateObject creation(Wanted object, ObjectId name, @Nullable Creations together) {
        boolean table = name.isTable();
        String database = table ? databaseEngineOf(object) : "";
        boolean managed = database.equals("Replicated") || database.equals("Shared");
        boolean original = !object.isCopy() && object.live() == null;
        Definition definition = filled(object);
        UUID fresh = UUID.randomUUID();
        boolean replicated =
                definition.body().contains("Replicated") || definition.body().contains("Shared");
        if (replicated) {
            definition = Replication.fit(definition, null, original ? null : fresh, managed);
        }
        boolean takesUuid = table
                ? database.equals("Atomic")
                : !name.isGlobal() && TableEngine.of(definition).name().equals("Atomic");
        UUID uuid = !takesUuid
                ? null
                : replicated && original ? rejoiningUuid(name, definition).orElse(fresh) : fresh;
        return new CreateObject(
                name, definition, uuid, managed ? "" : request.cluster(), !name.equals(object.target()), together);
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

    private Definition filled(Wanted object) {
        return HiddenSecrets.fill(
                object.source(), object.definition(), request.secrets().getOrDefault(object.source(), List.of()));
    }

    private String databaseEngineOf(Wanted object) {
        Wanted database =
                requireNonNull(wanted.get(ObjectId.ofDatabase(object.target().database())));
        String engine = TableEngine.of(requireNonNullElse(database.live(), database.definition()))
                .name();
        return engine.isEmpty() ? "Atomic" : engine;
    }
}
