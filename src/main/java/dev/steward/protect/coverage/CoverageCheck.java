package dev.steward.protect.coverage;

import dev.steward.activity.ListedTable;
import dev.steward.activity.LiveTables;
import dev.steward.activity.RepositoryTables;
import dev.steward.activity.SavedTable;
import dev.steward.activity.ServerIdentity;
import dev.steward.activity.UnreadBackups;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.NamedRepository;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Journal;
import dev.steward.meltano.StateTables;
import dev.steward.protect.schedule.ScheduleStatus;
import dev.steward.protect.schedule.ScheduledBackup;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Answers which live tables could not be got back from a backup. It only reads. */
public record CoverageCheck(CheckLog checks, Exemptions exemptions, Journal journal, Clock clock) {
    /** A nightly backup has missed a night by then. */
    public static final Duration USUAL_MAX_AGE = Duration.ofHours(36);

    /** How far the time of a listed backup can be from the time that it counts with, because of a time zone. */
    private static final Duration ZONES = Duration.ofDays(1);

    /** The report, and the repositories of which nothing could be read. */
    public record Result(CoverageReport report, List<UnreadBackups> failedRepositories) {
        public Optional<Failure> failure() {
            return Failure.together(Stream.concat(
                            failedRepositories.stream().map(gap -> new Failure(gap.text(), "")),
                            report.failure().stream())
                    .toList());
        }
    }

    /** The repository that a schedule has made backups in. Empty if it is a saved one, which is searched anyway. */
    public static Optional<SavedRepositories.Named> repositoryOf(ScheduleStatus status) {
        ScheduledBackup backup = status.schedule().backup();
        return Optional.of(new SavedRepositories.Named(status.schedule().name(), backup.repository()))
                .filter(named -> backup.savedRepository().isEmpty()
                        && status.runs().stream().anyMatch(run -> !run.backup().isEmpty()));
    }

    /** Reads the repositories. Old backups are opened only if the recent ones leave a table unprotected. With no databases, it takes all. */
    public Result run(
            List<NamedRepository> sources,
            List<String> databases,
            Duration maxAge,
            StateTables meltano,
            Session session) {
        var schema = new LiveSchema(session);
        for (String name : databases) {
            if (schema.database(name).isEmpty()) {
                throw new Failure(
                        "The server shows no database " + name + " to this user.", "Names are case-sensitive.");
            }
        }
        LiveTables live = LiveTables.read(meltano, session);

        var opened = new HashMap<NamedRepository, Repository>();
        var read = new LinkedHashMap<NamedRepository, RepositoryTables>();
        var failed = new LinkedHashMap<NamedRepository, UnreadBackups>();
        Function<Instant, CoverageReport> since = time -> {
            for (NamedRepository source :
                    sources.stream().filter(one -> !failed.containsKey(one)).toList()) {
                try {
                    Repository repository = opened.computeIfAbsent(source, absent -> source.open(session.job()));
                    RepositoryTables earlier = read.get(source);
                    read.put(
                            source,
                            RepositoryTables.readSince(time, source.name(), repository, earlier, session.job()));
                } catch (Failure failure) {
                    session.job().throwIfCancelled();
                    failed.put(source, UnreadBackups.ofRepository(source.name(), failure));
                }
            }
            List<ListedTable> tables = live.with(read.values()).stream()
                    .filter(table -> databases.isEmpty()
                            || databases.contains(table.name().database()))
                    .toList();
            var unread = new ArrayList<>(failed.values());
            read.values().forEach(repository -> unread.addAll(repository.gaps()));
            return assess(live.server(), tables, unread, maxAge, session);
        };
        CoverageReport ofRecent = since.apply(clock.instant().minus(maxAge).minus(ZONES));
        CoverageReport report = ofRecent.needingAttention().isEmpty() ? ofRecent : since.apply(Instant.MIN);
        return new Result(report, List.copyOf(failed.values()));
    }

    /** For a caller that has read the repositories itself. */
    public CoverageReport assess(
            ServerIdentity server,
            List<ListedTable> tables,
            List<UnreadBackups> unread,
            Duration maxAge,
            Session session) {
        Instant now = clock.instant();
        var caveats = new ArrayList<String>();
        if (session.lacksGrant(Sql.of("SHOW TABLES ON *.*"))) {
            caveats.add(
                    "This user may not see all tables, and only those that it sees are counted. For the rest it needs: GRANT SHOW ON *.*");
        }
        Set<TableName> exempt = exemptOn(server, caveats);
        var lineage = new Lineage(server, journal, session);
        var assessor =
                new TableAssessor(lineage, new PartitionAges(server, session), checks, unread, now.minus(maxAge));
        var covered = new TreeMap<TableName, TableCoverage>();
        tables.stream()
                .filter(ListedTable::storesRows)
                .map(assessor::assess)
                .forEach(found -> covered.put(
                        found.name(),
                        exempt.contains(found.name()) ? found.as(TableCoverage.Status.NOT_NEEDED, "") : found));
        return new CoverageReport(covered, backupsOf(server, tables), unread, caveats, now, maxAge);
    }

    /** Marks live tables as needing no backup, or takes the mark away. A mark is also taken from a table that is gone. */
    public void mark(List<TableName> tables, boolean needNoBackup, Session session) {
        var schema = new LiveSchema(session);
        ServerIdentity server = ServerIdentity.of(session);
        Set<TableName> marked = exemptions.on(server);
        for (TableName table : tables) {
            if (!marked.contains(table) && schema.object(table).isEmpty()) {
                throw new Failure("The server shows no table " + table + " to this user.", "Names are case-sensitive.");
            }
        }
        tables.forEach(table -> exemptions.set(server, table, needNoBackup, session.job()));
    }

    /** Without the marks, more tables need a backup, and never fewer. */
    private Set<TableName> exemptOn(ServerIdentity server, List<String> caveats) {
        try {
            return exemptions.on(server);
        } catch (Failure unreadable) {
            caveats.add("The tables that need no backup are not known. " + unreadable.getMessage());
            return Set.of();
        }
    }

    private static List<SavedTable> backupsOf(ServerIdentity server, List<ListedTable> tables) {
        var seen = new HashSet<BackupInfo>();
        return tables.stream()
                .flatMap(table -> table.backups().stream()
                        .filter(saved -> server.hasMade(saved)
                                || (saved.uuid() != null && saved.uuid().equals(table.uuid()))))
                .filter(saved -> seen.add(saved.backup()))
                .sorted(Comparator.comparing(SavedTable::time).reversed())
                .toList();
    }
}
