package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.Backup;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Step;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.References;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** Plans the creation of objects that a server lacks. It never plans to change or drop one that exists. */
public final class RestorePlanner {
    private final Backup backup;
    private final RestoreRequest request;
    private final LiveSchema schema;
    private final List<Note> notes = new ArrayList<>();

    private RestorePlanner(RestoreRequest request, LiveSchema schema) {
        this.backup = request.backup();
        this.request = request;
        this.schema = schema;
    }

    public static Plan plan(RestoreRequest request, Server server, Job job) {
        job.begin("Planning the restore");
        Session session = server.pinnedSession(job);
        var planner = new RestorePlanner(request, new LiveSchema(session));
        List<Step> steps = planner.steps();
        List<TableName> tables = request.tables().stream().distinct().toList();
        String what = tables.size() == 1 ? tables.get(0).toString() : Amounts.count(tables.size(), "object");
        return new Plan(
                "Restore " + what + " from " + request.backup().name(), session.serverId(), steps, planner.notes);
    }

    private List<Step> steps() {
        checkCompleteness();
        var missing = new TreeMap<TableName, Definition>();
        for (TableName name : new TreeSet<>(request.tables())) {
            TableEntry entry = entryOf(name);
            if (needsCreating(entry)) {
                Definition definition = replayable(backup.definitionOf(name), name.toString());
                missing.put(name, definition);
                notes.addAll(RestoreNotes.on(entry, definition, backup, schema));
            }
        }
        var needs = new TreeMap<TableName, Set<TableName>>();
        missing.forEach((name, definition) -> needs.put(name, References.of(name, definition)));
        needs.forEach((name, needed) -> requireAvailable(name, needed, missing.keySet()));

        var steps = new ArrayList<Step>();
        var acceptingUuids = new HashSet<String>();
        for (String database :
                missing.keySet().stream().map(TableName::database).distinct().toList()) {
            Optional<LiveDatabase> live = schema.database(database);
            boolean atomic = live.map(LiveDatabase::acceptsUuids)
                    .orElseGet(() ->
                            backup.database(database).orElseThrow().engine().equals("Atomic"));
            if (atomic) {
                acceptingUuids.add(database);
            }
            if (live.isEmpty()) {
                steps.add(new CreateDatabase(
                        database,
                        replayable(backup.definitionOf(ObjectId.ofDatabase(database)), "database " + database),
                        atomic ? UUID.randomUUID() : null));
            }
        }
        for (TableName name : CreationOrder.of(needs)) {
            steps.add(new CreateObject(
                    name,
                    requireNonNull(missing.get(name)),
                    acceptingUuids.contains(name.database()) ? UUID.randomUUID() : null));
        }
        return steps;
    }

    private void checkCompleteness() {
        if (backup.summary().isComplete()) {
            return;
        }
        String problem = "Backup " + backup.name() + " is not complete: its state is "
                + backup.summary().state() + ".";
        if (!request.allowIncomplete()) {
            throw new Refusal(problem, "Use a complete backup, or add --allow-incomplete to use what this one has.");
        }
        notes.add(Note.risk(problem));
    }

    private TableEntry entryOf(TableName name) {
        if (InnerTables.isInner(name.table())) {
            throw new BadInput(
                    name + " is the inner table of a materialized view.",
                    "Restore the view; it brings its table along.");
        }
        return backup.table(name)
                .orElseThrow(() -> new Failure(
                        "Backup " + backup.name() + " does not hold " + name + ".",
                        "Check the name, which is case-sensitive, or choose another backup."));
    }

    private boolean needsCreating(TableEntry entry) {
        TableName name = entry.name();
        Presence presence = schema.object(name)
                .map(live -> Presence.of(live.definition(), () -> backup.definitionOf(name), schema))
                .orElse(Presence.MISSING);
        if (presence == Presence.DIFFERENT) {
            throw new Refusal(
                    name + " already exists on the server, with a different definition than in the backup.",
                    "Steward never overwrites it. Rename it (RENAME TABLE " + name + " TO …) and restore again.");
        }
        if (backup.holdsRowsOf(entry) && !request.schemaOnly()) {
            throw new Refusal(
                    "The backup holds rows of " + name + ", and Steward restores only definitions.",
                    "Add --schema-only to restore the definition alone, or restore the rows with ch-backup.");
        }
        if (presence == Presence.IDENTICAL) {
            notes.add(
                    Note.info(
                            name
                                    + " already exists with the same definition, and is left as it is. To get a fresh one, rename it first."));
        }
        return presence == Presence.MISSING;
    }

    private void requireAvailable(TableName name, Set<TableName> needed, Set<TableName> planned) {
        var absent = new LinkedHashSet<TableName>();
        var open = new ArrayDeque<>(needed);
        for (TableName need; (need = open.poll()) != null; ) {
            if (!planned.contains(need)
                    && backup.table(need).isPresent()
                    && schema.object(need).isEmpty()
                    && absent.add(need)) {
                open.addAll(References.of(need, backup.definitionOf(need)));
            }
        }
        if (!absent.isEmpty()) {
            throw new Refusal(
                    name + " needs " + absent.stream().map(TableName::toString).collect(joining(", "))
                            + ", which the server does not have either.",
                    "Restore that first; this backup holds it.");
        }
    }

    private static Definition replayable(Definition definition, String owner) {
        if (definition.hasMaskedSecret()) {
            throw new Refusal(
                    "The server hid a credential of " + owner + " when this backup was made.",
                    "Copy its statement from the Backups screen, put the credential in the place of [HIDDEN], and run it by hand.");
        }
        return definition;
    }
}
