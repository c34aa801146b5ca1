package dev.steward.backup;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupSummary;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.Manifest;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.profile.Version;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Backs up the CREATE statements of databases. It only reads from the server. */
public final class BackupMaker {
    private final Clock clock;

    public BackupMaker(Clock clock) {
        this.clock = clock;
    }

    /** If it is cancelled or fails, what it wrote is removed. */
    public BackupResult make(Server server, BackupRequest request, Job job) {
        List<LiveDatabase> databases = databasesOf(server, request.databases(), job);
        Instant start = clock.instant();
        String name = request.name().isEmpty() ? Times.stamp(start) : request.name();
        var summary = new BackupSummary(
                name,
                BackupSummary.CREATING,
                start,
                null,
                server.info().hostName(),
                server.info().version(),
                "steward " + Version.current(),
                true,
                "");
        BackupWriter writer = request.repository()
                .begin(summary, databases.stream().map(LiveDatabase::name).collect(toSet()));
        try {
            Manifest manifest = write(databases, new LiveSchema(server.session(job)), writer, job);
            return readBack(request.repository().open(name), manifest, partlyHidden(databases, server.session(job)));
        } catch (RuntimeException thrown) {
            boolean removed = writer.discard();
            if (thrown instanceof Cancelled) {
                throw new Cancelled(
                        removed ? "The unfinished backup was removed." : "Delete the unfinished backup " + name + ".");
            }
            throw thrown;
        }
    }

    private Manifest write(List<LiveDatabase> databases, LiveSchema schema, BackupWriter writer, Job job) {
        // A database's own statement counts as one object, so that empty ones move the bar too.
        job.begin(
                "Backing up",
                schema.sizes(databases).values().stream()
                        .mapToLong(size -> size + 1)
                        .sum(),
                Progress.Unit.ITEMS);
        writer.start();
        var skipped = new ArrayList<String>();
        var masked = new ArrayList<String>();
        for (LiveDatabase database : databases) {
            job.describe("Backing up " + database.name());
            Definition definition = schema.definitionOf(database);
            SteadyRead read = database.isProxy() ? SteadyRead.NOTHING : SteadyRead.of(database.name(), schema, job);
            writer.add(entryOf(database, definition, read), definition, storedDefinitions(read));
            read.skipped().forEach(table -> skipped.add(new TableName(database.name(), table).toString()));
            if (definition.hasMaskedSecret()) {
                masked.add(database.name());
            }
            read.objects().values().stream()
                    .filter(object -> object.definition().hasMaskedSecret())
                    .forEach(object -> masked.add(object.name().toString()));
            job.advance(1);
        }
        job.throwIfCancelled();
        return writer.finish(clock.instant(), skipped, masked);
    }

    /** The databases that a backup of the wanted ones would hold; of all, if none is named. */
    public static List<LiveDatabase> databasesOf(Server server, List<String> wanted, Job job) {
        job.begin("Listing databases");
        List<LiveDatabase> visible = new LiveSchema(server.session(job)).databases();
        String user = server.info().user();
        List<String> names = visible.stream().map(LiveDatabase::name).toList();
        String grantRemedy = "ask an administrator to run: GRANT SHOW ON ";
        for (String name : wanted) {
            if (!names.contains(name)) {
                throw new Failure(
                        "User " + user + " sees no database " + name + " to back up.",
                        "Check the name (system databases are left out), or " + grantRemedy + Quote.name(name)
                                + ".* TO " + Quote.name(user));
            }
        }
        if (visible.isEmpty()) {
            throw new Failure(
                    "User " + user + " sees no database to back up.",
                    "If there are some, " + grantRemedy + "*.* TO " + Quote.name(user));
        }
        return visible.stream()
                .filter(database -> wanted.isEmpty() || wanted.contains(database.name()))
                .toList();
    }

    private static DatabaseEntry entryOf(LiveDatabase database, Definition definition, SteadyRead read) {
        var tables = new TreeMap<String, TableEntry>();
        read.objects()
                .forEach((name, object) ->
                        tables.put(name, new TableEntry(object.name(), object.engine(), object.uuid(), 0)));
        String engineWithArguments = database.engine().equals("Replicated") ? definition.engineClause() : null;
        return new DatabaseEntry(database.name(), database.engine(), engineWithArguments, database.uuid(), tables);
    }

    private static Map<String, Definition> storedDefinitions(SteadyRead read) {
        var definitions = new TreeMap<String, Definition>();
        read.objects().forEach((name, object) -> {
            LiveObject inner = read.objects().get(InnerTables.nameFor(name, object.uuid()));
            UUID innerUuid = inner == null ? null : inner.uuid();
            definitions.put(
                    name,
                    innerUuid == null
                            ? object.definition()
                            : object.definition().withInnerUuid(innerUuid));
        });
        return definitions;
    }

    /** The server leaves what a user may not see out of its lists, without a word. */
    private static List<String> partlyHidden(List<LiveDatabase> databases, Session session) {
        return databases.stream()
                .map(LiveDatabase::name)
                .filter(name -> session.lacksGrant(Sql.of("SHOW TABLES ON ?.*", Sql.name(name))))
                .toList();
    }

    private static BackupResult readBack(Backup backup, Manifest manifest, List<String> partlyHidden) {
        backup.checkDigests();
        int objects = backup.databases().stream()
                .mapToInt(database -> database.objects().size())
                .sum();
        return new BackupResult(backup.summary(), backup.databases().size(), objects, manifest, partlyHidden);
    }
}
