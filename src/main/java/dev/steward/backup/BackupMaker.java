package dev.steward.backup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.NewBackup;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.ClusterNodes;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.rows.LosslessSettings;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Quote;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes backups. It only reads from the server. */
public final class BackupMaker {
    private final Clock clock;
    private final SliceSizes sizes;

    public BackupMaker(Clock clock) {
        this(clock, SliceSizes.USUAL);
    }

    public BackupMaker(Clock clock, SliceSizes sizes) {
        this.clock = clock;
        this.sizes = sizes;
    }

    /** For a server that has Meltano's tables in their default place, or does not have them. */
    public BackupResult make(Server server, BackupRequest request, Job job) {
        return make(server, StateTables.DEFAULT, request, job);
    }

    /** A backup that is cancelled or fails is removed. If it has saved rows already, it is kept, and the same request resumes it. */
    public BackupResult make(Server server, StateTables stateTables, BackupRequest request, Job job) {
        try {
            return make(server.sessionOnSameNode(job), stateTables, request);
        } catch (ServerFailure failure) {
            throw failure.kind() == ServerFailure.Kind.OTHER_SERVER
                    ? new Refusal(failure.problem() + " A backup must be of one server.", failure.remedy())
                    : failure;
        }
    }

    private BackupResult make(Session session, StateTables stateTables, BackupRequest request) {
        Server server = session.server();
        Job job = session.job();
        Repository repository = request.repository();
        List<BackupInfo> earlier = repository.listIfThere(job);
        if (!request.allows(BackupRequest.Permission.SHARED_REPOSITORY) && repository.isShared(earlier)) {
            throw new Refusal(
                    BackupPlan.SHARING_WARNING.text(),
                    Remedy.of("Choose another folder or prefix, or accept this risk.", Action.SHARE_REPOSITORY));
        }
        List<LiveDatabase> databases = databasesOf(session, request.selection());
        Optional.ofNullable(request.rows()).ifPresent(rows -> requireWithin(rows, request.selection(), session));
        Instant start = clock.instant();
        String name = request.name().isEmpty() ? freeNameAt(start, earlier) : request.name();
        Optional<BackupInfo> interrupted = earlier.stream()
                .filter(backup -> request.rows() != null && backup.name().equals(name) && InterruptedBackup.is(backup))
                .findFirst();
        Optional<ClusterRun> cluster = Optional.ofNullable(request.cluster())
                .map(choice ->
                        new ClusterRun(new ClusterNodes(choice, session), request, stateTables, sizes, clock, session));
        String selectionId =
                request.selectionId() + cluster.map(ClusterRun::layoutId).orElse("");
        interrupted.ifPresent(
                backup -> InterruptedBackup.requireResumable(backup, request, selectionId, server, start));
        boolean seesLess = request.selection().isEverything() && !new Visibility(session).coversAllDatabases();
        String covers = request.covers(seesLess ? "what " + server.info().user() + " may see" : "all databases");
        ServerInfo info = server.info();
        // A cluster's backup keeps the shards that it has finished, so it is as old as its first attempt.
        var begun = new NewBackup(
                name,
                cluster.flatMap(any -> interrupted).map(BackupInfo::startedAt).orElse(start),
                BackupInfo.Origin.ofSteward(info.hostName(), info.version()),
                request.rows() == null,
                selectionId,
                covers + cluster.map(ClusterRun::inWords).orElse(""),
                databases.stream().map(LiveDatabase::name).toList(),
                request.incremental() && request.rows() != null,
                cluster.map(ClusterRun::shards).orElse(0));
        List<Note> warnings =
                changeOfKey(earlier, repository).map(Note::warning).stream().toList();
        var attempt = new BackupAttempt(repository, begun, interrupted.isPresent(), clock, job);
        if (cluster.isPresent()) {
            ClusterRun run = cluster.orElseThrow();
            return attempt.run(warnings, writer -> run.write(begun, writer, earlier), run::hasSavedRows);
        }
        var series =
                new Series(true, info.hostName(), server.id(), selectionId, begun.schemaOnly(), repository.keyId());
        var before = new EarlierBackups(earlier, series, repository);
        return attempt.run(
                warnings,
                writer -> new BackupRun(session, request, before, writer, sizes).write(databases, stateTables, clock),
                () -> false);
    }

    /** The time, or the next second if a backup that began in the same second has that name. */
    private static String freeNameAt(Instant start, List<BackupInfo> earlier) {
        String name = Times.stamp(start);
        boolean taken = earlier.stream().anyMatch(backup -> backup.name().equals(name));
        return taken ? freeNameAt(start.plusSeconds(1), earlier) : name;
    }

    /** The databases that a backup of this selection would touch. It fails if the user cannot see a chosen database or table. */
    public static List<LiveDatabase> databasesOf(Session session, Selection selection) {
        session.job().begin("Listing databases");
        var schema = new LiveSchema(session);
        List<LiveDatabase> visible = schema.databases();
        String user = session.server().info().user();
        List<String> names = visible.stream().map(LiveDatabase::name).toList();
        List<String> wanted = selection.databasesTouched();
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
        List<LiveDatabase> touched = visible.stream()
                .filter(database -> wanted.isEmpty() || wanted.contains(database.name()))
                .toList();
        if (!selection.tables().isEmpty()) {
            requireTables(selection.tables(), schema.engines(touched).keySet(), user);
        }
        return touched;
    }

    private static void requireWithin(Selection rows, Selection selection, Session session) {
        LosslessSettings.reading(session);
        if (!rows.isEverything()) {
            databasesOf(session, rows);
        }
        for (TableName table : rows.tables()) {
            if (!selection.covers(table)) {
                throw new BadInput(
                        "The rows of " + table + " are chosen, but the table itself is not.", "Choose the table too.");
            }
        }
    }

    /** Without this warning, a mistyped or forgotten key would be noticed only at a restore. */
    private static Optional<String> changeOfKey(List<BackupInfo> earlier, Repository repository) {
        return earlier.stream()
                .filter(BackupInfo::isStewards)
                .findFirst()
                .filter(last -> !last.traits().keyId().isEmpty()
                        && !last.traits().keyId().equals(repository.keyId()))
                .map(last -> "The previous backup, " + last.name() + ", is encrypted"
                        + (repository.encrypts()
                                ? " with another key than this backup."
                                : ", and this backup is not."));
    }

    private static void requireTables(List<TableName> wanted, Set<TableName> visible, String user) {
        List<TableName> absent =
                wanted.stream().filter(table -> !visible.contains(table)).toList();
        if (!absent.isEmpty()) {
            throw new Failure(
                    "User " + user + " sees no table " + Amounts.some(absent) + " to back up.",
                    "Names are case-sensitive. A view's inner table goes along with the view.");
        }
    }
}
