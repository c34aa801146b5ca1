package dev.steward.backup;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.NewBackup;
import dev.steward.archive.Repository;
import dev.steward.archive.SavedCluster;
import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.ServerInfo;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Note;
import dev.steward.meltano.StateTables;
import dev.steward.schema.LiveDatabase;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One shard's part of a cluster's backup. It is a backup like any other, of one of the shard's replicas. */
record ShardBackup(
        ClusterNode node,
        BackupRequest request,
        NewBackup whole,
        StateTables stateTables,
        SliceSizes sizes,
        Clock clock) {
    /** Takes what an earlier attempt has left of it, and the repository's backups. Returns the warnings. */
    List<Note> make(Optional<BackupInfo> unfinished, List<BackupInfo> earlier) {
        Session session = node.session();
        Repository repository = request.repository();

        Optional<Selection> present = withinNode(request.selection());
        BackupRequest own = request.ofShard(present.orElse(request.selection()));
        List<LiveDatabase> databases =
                present.map(chosen -> BackupMaker.databasesOf(session, chosen)).orElse(List.of());
        ServerInfo server = session.server().info();
        var begun = new NewBackup(
                SavedCluster.nameOf(whole.name(), node.shard()),
                clock.instant(),
                BackupInfo.Origin.ofSteward(server.hostName(), server.version()),
                whole.schemaOnly(),
                whole.selectionId(),
                whole.covers(),
                databases.stream().map(LiveDatabase::name).toList(),
                whole.incremental(),
                0);
        // Another replica may have other rows in parts of the same names.
        if (unfinished
                .filter(part -> !part.isReadable() || !InterruptedBackup.isOf(session.server(), part, repository))
                .isPresent()) {
            repository.resume(begun).discard();
        }
        var attempt = new BackupAttempt(repository, begun, true, clock, session.job());
        EarlierBackups before = before(earlier);
        Function<BackupWriter, List<Note>> writing =
                writer -> new BackupRun(session, own, before, writer, sizes).write(databases, stateTables, clock);
        return attempt.run(List.of(), writing, () -> false).notes();
    }

    /** The shard's part of the latest backup of this series, whichever replica it was read from. */
    private EarlierBackups before(List<BackupInfo> earlier) {
        Repository repository = request.repository();
        Optional<BackupInfo> latest = earlier.stream()
                .filter(info -> info.isComplete()
                        && info.traits().selectionId().equals(whole.selectionId())
                        && info.traits().schemaOnly() == whole.schemaOnly()
                        && info.traits().keyId().equals(repository.keyId()))
                .flatMap(info -> repository.shardOf(info.name(), node.shard()).filter(BackupInfo::isComplete).stream())
                .findFirst();
        return new EarlierBackups(
                latest.stream().toList(),
                latest.map(part -> Series.of(part, repository.coverageOf(part)))
                        .orElse(new Series(true, "", "", "", false, "")),
                repository);
    }

    /** A chosen table or database need not be on every shard. Empty if this shard has none of them. */
    private Optional<Selection> withinNode(Selection chosen) {
        if (chosen.isEverything()) {
            return Optional.of(chosen);
        }
        var schema = new LiveSchema(node.session());
        var databases = new ArrayList<>(chosen.databases());
        databases.removeIf(name -> schema.database(name).isEmpty());
        var tables = new ArrayList<TableName>();
        for (TableName table : chosen.tables()) {
            if (schema.object(table).isPresent()) {
                tables.add(table);
            } else if (schema.detached(table).isPresent()) {
                throw new Failure(
                        table + " is detached on shard " + node.shard() + ".", "Attach it there, and back up again.");
            }
        }
        var present = new Selection(databases, tables, chosen.globals(), chosen.excluded());
        return Optional.of(present).filter(any -> !present.isEverything());
    }
}
