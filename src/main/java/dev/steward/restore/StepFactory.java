package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.journal.Ledger;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the objects of a restore into steps, a level at a time. */
final class StepFactory {
    private final RestoreRequest request;
    private final Session session;
    private final Map<ObjectId, Wanted> wanted;
    private final Replacer replacer;
    private final Journal journal;
    private final List<Note> notes;
    private final Ledger ledger;
    private final Loading loading = new Loading();
    private final Instant now;

    StepFactory(
            RestoreRequest request,
            Session session,
            Map<ObjectId, Wanted> wanted,
            Dependents dependents,
            Journal journal,
            List<Note> notes) {
        this.request = request;
        this.session = session;
        this.wanted = wanted;
        this.journal = journal;
        this.notes = notes;
        if (!request.cluster().isEmpty() && !new LiveSchema(session).clusters().contains(request.cluster())) {
            throw new Failure(
                    "This server is in no cluster named " + request.cluster() + ".", "system.clusters lists them.");
        }
        replacer = new Replacer(request, session, dependents, notes);
        ledger = journal.ledger(UUID.randomUUID());
        now = session.now();
    }

    /** What is only created comes first, and runs side by side, as do the loads. Nothing live is touched before they have passed. */
    List<Step> stepsFor(List<Wanted> level) {
        var together = new Creations();
        var creations = new ArrayList<Step>();
        var loads = new ArrayList<Step>();
        var rest = new ArrayList<Step>();
        for (Wanted object : level) {
            Load load = object.load();
            if (load != null) {
                Built built = build(object, load, together, creations);
                loads.add(new LoadRows(
                        built.site(),
                        built.uuid(),
                        load,
                        load.resumed() == null ? ledger : load.resumed().ledger(journal),
                        !request.allows(RestoreRequest.Consent.NO_FINGERPRINT),
                        loading));
                rest.addAll(placing(object, load, built));
            } else if (object.live() == null) {
                creations.add(creation(object, object.definition(), object.target(), together));
            } else if (object.target().isGlobal()) {
                rest.add(ReplaceGlobal.of(
                        object.target(), object.live(), filled(object, object.definition()), request.cluster()));
            } else {
                rest.addAll(replacer.stepsFor(
                        object,
                        siteOf(object),
                        databaseEngineOf(object),
                        name -> creation(object, object.definition(), ObjectId.of(name), null)));
            }
        }
        return Stream.of(creations, loads, rest).flatMap(List::stream).toList();
    }

    private Built build(Wanted object, Load load, Creations together, List<Step> creations) {
        Staging resumed = load.resumed();
        if (resumed != null) {
            notes.add(Note.info("This goes on with the rows of " + object.target() + " that entry "
                    + resumed.entry().id() + " had loaded. What that left unfinished is dropped first."));
            return new Built(resumed.site(), resumed.uuid());
        }
        Site site = siteOf(object);
        CreateObject creation = creation(object, load.storage(), ObjectId.of(site.aside()), together);
        creations.add(creation);
        return new Built(site, creation.uuid());
    }

    private List<Step> placing(Wanted object, Load load, Built built) {
        Function<TableName, CreateObject> creation =
                name -> creation(object, object.definition(), ObjectId.of(name), null);
        if (object.live() != null) {
            return replacer.stepsFor(object, load, built, siteOf(object), databaseEngineOf(object), creation);
        }
        if (object.definition().kind() == ObjectKind.TABLE) {
            return List.of(new Publish(built.site(), built.uuid()));
        }
        CreateObject view = creation.apply(built.site().name());
        return List.of(view, built.movingInto(view.definition().withUuid(view.uuid()), load));
    }

    private Site siteOf(Wanted object) {
        TableName name = object.target().table();
        return new Site(
                name,
                AsideNames.of(name, now),
                List.of("Atomic", "Ordinary").contains(databaseEngineOf(object)) ? request.cluster() : "");
    }

    /** The shape is the object's own definition, or that of its inner table. */
    private CreateObject creation(Wanted object, Definition shape, ObjectId name, @Nullable Creations together) {
        boolean table = name.isTable();
        String database = table ? databaseEngineOf(object) : "";
        boolean managed = database.equals("Replicated") || database.equals("Shared");
        boolean original = !object.isCopy()
                && object.live() == null
                && shape.kind() == object.definition().kind();
        Definition definition = filled(object, shape);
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
                : replicated && original
                        ? rejoiningUuid(object.target(), definition).orElse(fresh)
                        : fresh;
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

    private Definition filled(Wanted object, Definition definition) {
        return HiddenSecrets.fill(
                object.source(), definition, request.secrets().getOrDefault(object.source(), List.of()));
    }

    private String databaseEngineOf(Wanted object) {
        Wanted database =
                requireNonNull(wanted.get(ObjectId.ofDatabase(object.target().database())));
        String engine = TableEngine.of(requireNonNullElse(database.live(), database.definition()))
                .name();
        return engine.isEmpty() ? "Atomic" : engine;
    }
}
