package dev.steward.backup;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.BackupScope;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.Coverage;
import dev.steward.archive.Omission;
import dev.steward.archive.RowIndex;
import dev.steward.archive.SavedReplica;
import dev.steward.archive.SavedRows;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.job.Job;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.table.ReplicaStatus;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One run of a backup: the definitions, then the rows, then the record of what the backup lacks. */
final class BackupRun {
    private final Session session;
    private final BackupRequest request;
    private final BackupWriter writer;
    private final Job job;
    private final EarlierBackups earlier;
    private final Visibility visibility;
    private final SliceSizes sizes;
    private final List<Note> slicingWarnings = new ArrayList<>();
    private final SortedMap<TableName, Omission.Kind> incomplete = new TreeMap<>();
    private final List<String> unsaved = new ArrayList<>();
    private final List<String> skipped = new ArrayList<>();

    /** Sentences on what this backup lacks, beyond what every backup leaves out. */
    private final List<String> gaps = new ArrayList<>();

    BackupRun(Session session, BackupRequest request, EarlierBackups earlier, BackupWriter writer, SliceSizes sizes) {
        this.sizes = sizes;
        this.session = session;
        this.request = request;
        this.earlier = earlier;
        this.writer = writer;
        job = session.job();
        visibility = new Visibility(session);
    }

    /** Returns the warnings. */
    List<Note> write(List<LiveDatabase> databases, StateTables stateTables, Clock clock) {
        writer.start();
        if (request.rows() != null) {
            writer.pieces().begin(InterruptedBackup.recordOf(request, session.server(), clock.instant()));
            // A resumed backup reads them again: it reuses only the pieces whose parts are unchanged after this moment.
            if (!request.selection().excluded().contains(stateTables.states())) {
                gaps.addAll(StateBackup.save(stateTables, writer, session));
            }
        }
        var credentials = new Credentials(session, request.keepsSecrets());
        SchemaBackup.Saved schema =
                new SchemaBackup(session, request, writer, credentials, visibility).save(databases, earlier);
        skipped.addAll(schema.skipped());
        unsaved.addAll(schema.unsaved());
        gaps.addAll(schema.gaps());
        AccountBackup.Saved accounts = AccountBackup.save(request, schema.held(), writer, session);
        gaps.addAll(accounts.gaps());
        if (!accounts.sawAll()) {
            schema.unlisted().add(ObjectId.Group.ACCESS);
        }
        Optional.ofNullable(request.rows()).ifPresent(chosen -> addRows(chosen, schema, clock));
        UnsavedData.otherShards(session)
                .filter(any -> request.cluster() == null)
                .ifPresent(gaps::add);
        if (!schema.listedDetached()) {
            gaps.add(UnsavedData.UNLISTED_DETACHED);
        }
        BackupScope scope = scopeOf(databases, schema);
        if (request.allows(BackupRequest.Permission.INCOMPLETE)) {
            gaps.addAll(0, unsaved);
        } else {
            skipped.addAll(unsaved);
        }
        var allGaps = new ArrayList<>(gaps);
        allGaps.add(0, BackupResult.NOT_HELD);
        writer.finish(clock.instant(), new Coverage(skipped, credentials.masked(), allGaps, scope), job);
        var warnings = new ArrayList<>(credentials.warnings(request.repository().encrypts()));
        gaps.forEach(gap -> warnings.add(Note.warning(gap)));
        warnings.addAll(slicingWarnings);
        return warnings;
    }

    /** Also adds a gap for what the user could not see. */
    private BackupScope scopeOf(List<LiveDatabase> databases, SchemaBackup.Saved schema) {
        Selection selection = request.selection();
        String user = session.server().info().user();
        if (selection.isEverything() && !visibility.coversAllDatabases()) {
            String names =
                    Amounts.some(databases.stream().map(LiveDatabase::name).toList());
            gaps.add(
                    0,
                    "User " + user + " may not see every database, and the backup holds only these: " + names
                            + ". For the rest it needs: GRANT SHOW ON *.*");
        }
        List<Omission> omissions = earlier.omittedBy(
                id -> !schema.held().contains(id)
                        && (id.isGlobal() ? schema.unlisted().contains(id.group()) : !visibility.covers(id)),
                incomplete);
        List<ObjectId> lost = omissions.stream().map(Omission::id).distinct().toList();
        if (!lost.isEmpty()) {
            gaps.add(
                    0,
                    "User " + user + " can no longer see or save all of: " + Amounts.some(lost)
                            + ". Pruning keeps the earlier backups that hold them.");
        }
        List<String> gone = earlier.databases().stream()
                .filter(id -> !schema.held().contains(id) && !lost.contains(id))
                .map(ObjectId::database)
                .toList();
        if (!gone.isEmpty()) {
            gaps.add("These databases were in the backup before, and count as dropped: " + Amounts.some(gone)
                    + ". If one of them is only detached, attach it and back up again before you prune.");
        }
        return new BackupScope(
                user,
                session.serverId(),
                selection.isEverything(),
                selection.databases(),
                selection.excluded(),
                schema.detached(),
                unsaved,
                omissions,
                session.topology()
                        .position(schema.tables().stream()
                                .flatMap(table ->
                                        Replication.pathOf(table.holder().definition()).stream())
                                .toList()),
                null);
    }

    private void addRows(Selection chosen, SchemaBackup.Saved schema, Clock clock) {
        var failures = new RowFailures();
        Optional<String> unknownMutations = UnsavedData.unknownMutations(session);
        var slices = new SliceBackup(
                writer.pieces().slices(request.incremental() ? earlier.base() : Optional.empty()),
                request.incremental(),
                sizes,
                unknownMutations.isEmpty(),
                session);
        var reads = new PartitionReads(
                LosslessSettings.reading(session), writer.pieces(), slices, failures, request.keepsSecrets(), clock);
        var rows = new RowBackup(
                reads,
                table -> request.selection().covers(table)
                        && chosen.covers(table)
                        && !schema.held().contains(ObjectId.of(table))
                        && !InnerTables.isInner(table.table()));
        var wanted = new ArrayList<RowBackup.Table>();
        var buffers = new ArrayList<TableName>();
        for (RowBackup.Table table : schema.tables()) {
            Definition definition = table.holder().definition();
            String why = Rows.whyNotSaved(definition);
            if (!chosen.covers(table.owner())) {
                rows.leaveOut(table.name(), why.isEmpty() ? SavedRows.NOT_CHOSEN : why);
            } else if (schema.detached().contains(table.owner())
                    && (Rows.areIn(definition)
                            || !InnerTables.of(table.owner(), definition).isEmpty())
                    && table.holder().name().equals(table.owner())) {
                failures.cannotSave(table.name(), "The table is detached.");
            } else if (why.isEmpty()) {
                wanted.add(table);
            } else if (Rows.areIn(definition) && Rows.countIn(table.holder().name(), definition, session) > 0) {
                failures.cannotSave(table.name(), why);
            } else {
                rows.leaveOut(table.name(), why);
                if (table.holder().engine().equals("KeeperMap")) {
                    gaps.add("The rows of " + table.name() + " are not in the backup. " + why);
                }
                if (UnsavedData.mayHoldRowsBack(table.holder())) {
                    buffers.add(table.name());
                }
            }
        }
        gaps.addAll(UnsavedData.waitingRows(buffers, session));
        unknownMutations.ifPresent(gaps::add);
        RowIndex index = rows.save(wanted, behindAmong(wanted));
        slicingWarnings.addAll(slices.warnings());
        incomplete.putAll(rows.incomplete());
        rows.dropped()
                .forEach(table -> gaps.add(table + " was dropped during the backup, which holds only its definition."));
        for (SavedRows saved : index.tables().values()) {
            if (incomplete.containsKey(saved.table())) {
                unsaved.add(
                        saved.areSaved()
                                ? saved.warning()
                                : "The rows of " + saved.table() + " are not in the backup. " + saved.whyNone());
            } else if (!saved.warning().isEmpty()) {
                gaps.add(saved.warning());
            }
        }
        Map<TableName, SavedReplica> replicas = Optional.ofNullable(request.cluster())
                .map(cluster -> ShardReplicas.of(wanted, cluster.name(), session))
                .orElse(Map.of());
        writer.add(new RowIndex(index.timeZone(), index.tables(), replicas), job);
        skipped.addAll(failures.skipped());
    }

    /** Once this returns, the other tables have all rows that their replicas had accepted before. */
    private List<ReplicaStatus> behindAmong(List<RowBackup.Table> tables) {
        Set<TableName> replicated = tables.stream()
                .map(RowBackup.Table::holder)
                .filter(holder -> holder.engine().startsWith("Replicated"))
                .map(LiveObject::name)
                .collect(toSet());
        Optional<List<ReplicaStatus>> behind = replicated.isEmpty()
                ? Optional.of(List.of())
                : ServerFailure.unlessDenied(() -> ReplicaStatus.behindAmong(replicated::contains, session));
        if (behind.isEmpty()) {
            gaps.add(UnsavedData.UNKNOWN_LAG);
        }
        return behind.orElse(List.of());
    }
}
