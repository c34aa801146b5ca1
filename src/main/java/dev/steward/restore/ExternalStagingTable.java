package dev.steward.restore;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Change;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.journal.Subject;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.RowPolicies;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Secrets;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A table that something other than a plan builds, such as the server's own RESTORE. It is put in place as any restored table is.
 *
 * @param cluster empty for this server only
 * @param work names the snapshot that is taken of the live table when the restore begins
 * @param replaces a digest of that table's UUID and definition; the snapshot is of no use for any other
 */
public record ExternalStagingTable(
        TableName name, TableName aside, String cluster, UUID work, String replaces, boolean isCopy) {
    /** The kinds of the steps in {@link #preparing}. */
    public static final Set<String> PREPARATIONS = Set.of(WorkDatabase.KIND, TakeSnapshot.KIND);

    public static ExternalStagingTable of(
            TableName name, boolean isCopy, LiveDatabase database, String cluster, Session session) {
        return new ExternalStagingTable(
                name,
                AsideNames.forObjectIn(name.database(), database.engine(), ObjectKind.TABLE, UUID.randomUUID()),
                cluster,
                UUID.randomUUID(),
                new LiveSchema(session)
                        .object(name)
                        .map(live -> digestOf(live.definition()))
                        .orElse(""),
                isCopy);
    }

    public static ExternalStagingTable fromJson(JsonNode facts) {
        SwapNames site = SwapNames.fromJson(facts);
        return new ExternalStagingTable(
                site.name(),
                site.aside(),
                site.cluster(),
                MoveRows.workIn(facts).id(),
                facts.path("replaces").asText(""),
                facts.path("copy").asBoolean());
    }

    /** A row policy belongs to a name, so it does not protect the same rows under another. */
    public static void checkCopy(
            TableName original, TableName copy, boolean acceptLoss, List<Note> notes, Session session) {
        if (!original.equals(copy)) {
            new LossChecks(acceptLoss, notes).ofPolicies(original, copy, true, RowPolicies.read(session));
        }
    }

    /** With these facts in the journal, the table is listed among those that are set aside for as long as it lies there. */
    public ObjectNode toJson() {
        return site().toJson()
                .put(AsideTable.KNOWN_BY_NAME, true)
                .put("work", work.toString())
                .put("replaces", replaces)
                .put("copy", isCopy);
    }

    /** The plan of the step that begins to build it. Rows that the live table gets from then on will stay in it. */
    public Plan preparing(Step building, List<Note> notes, Session session) {
        var guard = new LiveGuard();
        var steps = new ArrayList<Step>(List.of(new WorkDatabase(cluster)));
        FoundTable.at(name, session)
                .filter(FoundTable::attached)
                .ifPresent(live -> steps.addAll(replacement(live, live.definition(), new WorkTables(work), false)
                        .takingSnapshot(live.definition(), guard, session)));
        steps.add(building);
        Map<Step, Subject> subjects =
                steps.stream().collect(toMap(step -> step, step -> new Subject(name.toString(), Set.of())));
        return new Plan(building.description(), session.serverId(), steps, notes, List.of(), guard, null)
                .withSubjects(subjects);
    }

    /** Renames it, or swaps it with the live table. */
    public Plan placing(RestoreOptions options, Session session) {
        var schema = new LiveSchema(session);
        LiveObject built = schema.object(aside)
                .orElseThrow(() -> new Refusal(
                        aside + " is not there, or is closed.",
                        Remedy.of("It has been put in place or purged. If it is closed, open it.", Action.OPEN_ASIDE)));
        FoundTable live = schema.object(name)
                .map(found -> new FoundTable(name, found.definition(), true))
                .orElse(null);
        var notes = new ArrayList<Note>();
        var guard = new LiveGuard();
        var steps = new ArrayList<Step>();
        if (isCopy && List.of("Buffer", "Distributed", "Alias").contains(built.engine())) {
            new LossChecks(options.acceptsLoss(), notes)
                    .require("Rows that are inserted into " + name
                            + " would go to the same table as those of the original: ENGINE = "
                            + Secrets.masked(TableEngine.of(built.definition()).text()) + ".");
        }
        Optional<Step> releasing = ReleaseTtl.of(built, name, cluster, options, notes, session);
        String rows = Amounts.count(new FoundTable(aside, built.definition(), true).rows(session), "row")
                + " from the backup";
        if (live == null) {
            if (Rows.areNeverInNativeBackups(built.definition())) {
                notes.add(Note.warning(name + " comes back empty: the server's BACKUP saves no rows of a "
                        + built.engine() + " table."));
            }
            releasing.ifPresent(steps::add);
            steps.add(new PublishTable(site(), built.uuid()));
            DropCopies.left(new WorkTables(work), session).ifPresent(steps::add);
        } else {
            steps.addAll(swapping(
                    live, built.definition(), releasing, new LossChecks(options.acceptsLoss(), notes), guard, session));
        }
        Change change = Comparison.change(
                ObjectId.of(name),
                live == null ? Change.Kind.NEW : Change.Kind.CHANGED,
                live == null ? null : live.definition(),
                built.definition(),
                List.of(
                        live == null
                                ? "+ " + rows
                                : "~ " + Amounts.count(live.rows(session), "live row") + " → " + rows));
        return new Plan(
                "Put the restored " + name + " in place",
                session.serverId(),
                steps,
                notes,
                List.of(change),
                guard,
                null);
    }

    private List<Step> swapping(
            FoundTable live,
            Definition built,
            Optional<Step> releasing,
            LossChecks losses,
            LiveGuard guard,
            Session session) {
        if (live.definition().kind() != ObjectKind.TABLE || built.kind() != ObjectKind.TABLE) {
            throw new Refusal("Only a table can be swapped with a table.", "Purge " + aside + ".");
        }
        Replicas.requireAll(name, TableEngine.of(live.definition()), cluster, session);
        String engine = new LiveSchema(session)
                .database(name.database())
                .map(LiveDatabase::engine)
                .orElse("");
        Replicas.whyNotWatched(live, cluster, engine, session).ifPresent(losses::require);
        RowPolicyExposure.of(site(), live.definition(), () -> RowPolicies.read(session), session)
                .ifPresent(losses::require);
        if (new FoundTable(aside, built, true).rows(session) == 0 && live.rows(session) > 0) {
            losses.require(
                    "The server has restored no rows of " + name
                            + ", and the live table has some. Its BACKUP never saves those of Join, Set, File and EmbeddedRocksDB tables, and often not those of a refreshable view's target.");
        }
        var dependents = new Dependents(session, Set.of());
        List<LiveObject> readers = dependents.of(ObjectId.of(name));
        readers.forEach(reader ->
                losses.ofDependent(reader, name, ParsedDefinition.of(live.definition()), ParsedDefinition.of(built)));

        var earlier = new WorkTables(work);
        boolean snapshotHolds =
                replaces.equals(digestOf(live.definition())) && WorkTables.exists(earlier.snapshot(), session);
        losses.notes()
                .add(
                        snapshotHolds
                                ? Note.warning(
                                        "The rows that " + name
                                                + " had when the server began to restore it will leave the table, including any that are newer than the backup. Rows that have been inserted since stay in it.")
                                : Replacer.leaving(name.toString(), live.rows(session)));
        losses.notes().add(Note.info("The live " + name + " is kept as " + aside + " until you purge it."));
        Replacement swap = replacement(live, built, earlier, losses.accepted());
        var steps = new ArrayList<Step>(List.of(new WorkDatabase(cluster)));
        if (!snapshotHolds) {
            DropCopies.left(earlier, session).ifPresent(steps::add);
        }
        steps.addAll(swap.takingSnapshot(live.definition(), guard, session));
        releasing.ifPresent(steps::add);
        steps.addAll(swap.publishing(
                ReplacementPreconditions.of(
                        name, live.definition(), built, losses.accepted() ? List.of() : readers, dependents),
                guard));
        return steps;
    }

    private Replacement replacement(FoundTable live, Definition built, WorkTables tables, boolean acceptsLoss) {
        return Replacement.of(
                tables,
                site(),
                live,
                DeactivationState.known(built.uuid()),
                null,
                Replacement.LiveRows.between(live.definition(), built, false),
                acceptsLoss);
    }

    private SwapNames site() {
        return new SwapNames(name, aside, cluster);
    }

    private static String digestOf(Definition table) {
        return table.uuid() + "/" + ReplaceGlobal.digestOf(table);
    }
}
