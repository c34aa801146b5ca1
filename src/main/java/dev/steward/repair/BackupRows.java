package dev.steward.repair;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.LoadOptions;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.RowChecksum;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The rows that a backup has of a table. */
record BackupRows(Backup backup, TableName name, RowSource source, RestoreOptions options) implements EarlierRows {
    private static final int AT_ONCE = 3;

    static BackupRows of(Backup backup, TableName name, RestoreOptions options, ScratchEngine scratch) {
        if (!backup.info().isComplete() && !options.allows(Permission.INCOMPLETE_BACKUP)) {
            throw new Refusal(
                    "Backup " + backup.name() + " did not finish, so it may lack rows of " + name + ".",
                    Remedy.of("Choose another backup, or accept an incomplete one.", Action.ALLOW_INCOMPLETE));
        }
        RowSource source = RowSource.required(backup, name, scratch);
        int shards = backup.dataOf(name).shards();
        if (shards > 1) {
            throw new Refusal(
                    "The backup has the rows of " + name + " from "
                            + shards
                            + " shards. Those of the other shards would look missing here.",
                    Remedy.of("Choose the shard that this server belongs to.", Action.FROM_SHARD));
        }
        return new BackupRows(backup, name, source, options);
    }

    @Override
    public String origin() {
        return "backup " + backup.name();
    }

    @Override
    public Definition definition() {
        return source.storage();
    }

    @Override
    public Map<String, String> labels() {
        return source.slices().stream()
                .collect(toMap(SavedPartition::partition, SavedPartition::label, (one, other) -> one));
    }

    /** Its parts prove that at no cost. Where they have been merged or rewritten, the server compares fingerprints. */
    @Override
    public Set<String> unchangedIn(ComparedTable table, List<Partition> live, Session server) {
        Definition now = table.holder().definition();
        if (!table.isInParts()
                || !table.returning().isEmpty()
                || !Rows.areMergedAlike(definition(), now)
                || ZoneShift.differs(backup.rows().timeZone(), server)) {
            return Set.of();
        }
        boolean partial =
                backup.savedRowsOf(name).filter(SavedRows::areKnownToBePartial).isPresent();
        // Parts prove nothing about another table, or about a backup that lacks some of their rows.
        Instant savedBy = isOf(table) && !partial && hasTheDefaultsOf(table)
                ? backup.info().endedAt()
                : null;
        Map<String, Partition> byId = live.stream().collect(toMap(Partition::id, partition -> partition));
        boolean fingerprinted = source.hashed().equals(Rows.storedColumns(definition()))
                && table.match().retyped().isEmpty()
                && Rows.storedColumns(now).containsAll(source.hashed());
        Set<String> sameFiles = savedBy != null && table.match().keepsAllColumns()
                ? SavedParts.withTheSameFiles(source.slices(), table.holder().name(), server)
                : Set.of();
        Set<String> unchanged = ConcurrentHashMap.newKeySet();
        Parallel.forEach(source.slices(), AT_ONCE, server.job(), slice -> {
            Partition partition = byId.get(slice.partition());
            if (slice.partition().isEmpty() || !source.pending(List.of(slice)).isEmpty()) {
                return;
            }
            boolean byParts = sameFiles.contains(slice.partition())
                    || (savedBy != null
                            && partition != null
                            && partition.matchesSignature(slice.partsSignature(), savedBy));
            boolean hasOtherCount = partition != null
                    && !partition.masked()
                    && !table.isReplacing()
                    && partition.rows() != slice.rows();
            if (byParts || (fingerprinted && !hasOtherCount && hasFingerprintOf(slice, table, server))) {
                unchanged.add(slice.partition());
            }
        });
        return unchanged;
    }

    @Override
    public PartitionHistory historyOf(ComparedTable table, List<Partition> live, Session server) {
        boolean purged = table.isReplacing()
                && PurgedTombstones.arePossibleIn(
                        table.holder().name(), table.definition(), backup.info(), !isOf(table), server);
        if (!(table.isFolding() || purged) || !isOf(table)) {
            return new PartitionHistory(List.of(), List.of(), purged);
        }
        Map<String, Partition> byId = live.stream().collect(toMap(Partition::id, partition -> partition));
        var gone = new ArrayList<SavedPartition>();
        var withoutDeletes = new ArrayList<String>();
        var withoutInserts = new ArrayList<String>();
        for (SavedPartition slice : source.slices()) {
            Partition now = byId.get(slice.partition());
            if (now == null) {
                gone.add(slice);
                continue;
            }
            if (now.hasOnlyGainedSince(slice.partsSignature())) {
                withoutDeletes.add(now.id());
            }
            if (SavedParts.of(slice)
                    .filter(parts -> parts.hasTheLastInsertOf(now))
                    .isPresent()) {
                withoutInserts.add(now.id());
            }
        }
        Instant since = requireNonNullElseGet(backup.info().startedAt(), server::now);
        withoutInserts.addAll(DroppedPartitions.among(gone, table.holder().name(), since, server));
        return new PartitionHistory(withoutDeletes, withoutInserts, purged);
    }

    /** A part that lacks a column is read with the column's current default, which may use an ALIAS. */
    private boolean hasTheDefaultsOf(ComparedTable table) {
        Map<String, ParsedDefinition.Column> then = Rows.columnsOf(definition());
        return Rows.columnsOf(table.holder().definition()).entrySet().stream().allMatch(column -> {
            ParsedDefinition.Column now = column.getValue();
            ParsedDefinition.Column old =
                    then.get(table.match().earlierNames().getOrDefault(column.getKey(), column.getKey()));
            return old == null || (now.stored() ? now.expression().equals(old.expression()) : now.equals(old));
        });
    }

    private boolean isOf(ComparedTable table) {
        return backup.table(name)
                .map(TableEntry::uuid)
                .filter(uuid -> uuid.equals(table.owner().uuid()))
                .isPresent();
    }

    /** In another time zone, the rows may belong to other partitions than the backup says. */
    @Override
    public Optional<Fetched> fetch(Set<String> unchanged, Session server) {
        if (ZoneShift.differs(backup.rows().timeZone(), server)) {
            return Optional.empty();
        }
        List<SavedPartition> slices = slicesOutside(unchanged);
        beginReading(slices, server.job());
        return source.fetch(slices, server.job())
                .map(query -> new Fetched(query, SavedPartition.rowsIn(slices), notesOn(slices)));
    }

    @Override
    public List<Note> loadInto(TableName table, Set<String> unchanged, Session local) {
        List<SavedPartition> slices = slicesOutside(unchanged);
        List<PendingMutation> pending = source.pending(slices);
        boolean applying = !pending.isEmpty() && options.ifPending() == RestoreOptions.IfPending.APPLY;
        source.prepare(slices, local.job());
        // A part that needs a DEFAULT which the table lacks is refused when it is loaded.
        RowCopy.createScratch(table, BareTable.withDefaults(definition()), BareTable.of(definition()), local);
        if (applying) {
            local.execute(Sql.of("ALTER TABLE ? ADD COLUMN ? Array(String)", table, Sql.name(PendingMutation.COLUMN)));
        }
        beginReading(slices, local.job());
        var loading = new LoadOptions(false, applying, options.acceptsLoss(), true);
        Parallel.forEach(
                slices,
                AT_ONCE,
                local.job(),
                slice -> source.load(slice, table, "steward-" + UUID.randomUUID(), loading, local));
        if (applying) {
            apply(pending, table, local);
        }
        return notesOn(slices);
    }

    private List<SavedPartition> slicesOutside(Set<String> unchanged) {
        return source.slices().stream()
                .filter(slice -> !unchanged.contains(slice.partition()))
                .toList();
    }

    private void beginReading(List<SavedPartition> slices, Job job) {
        job.begin("Reading " + name + " from " + origin(), SavedPartition.bytesIn(slices), Progress.Unit.BYTES);
    }

    private List<Note> notesOn(List<SavedPartition> slices) {
        List<PendingMutation> pending = source.pending(slices);
        var notes = new ArrayList<>(
                source.unrestorable(slices).stream().map(Losses::note).toList());
        if (backup.dataOf(name) instanceof TableData.DataParts parts) {
            notes.addAll(Losses.notes(parts.lackedUpdatesOf(name)));
        }
        source.warnings().forEach(warning -> notes.add(Note.warning(warning)));
        if (!pending.isEmpty() && options.ifPending() == RestoreOptions.IfPending.REFUSE) {
            notes.add(Note.warning(PendingMutation.sentenceOn(name, pending)).with(RepairPlanner.DECIDE_ON_PENDING));
        }
        return notes;
    }

    private void apply(List<PendingMutation> pending, TableName table, Session local) {
        if (pending.stream().anyMatch(mutation -> mutation.rows() == PendingMutation.UNKNOWN_ROWS)) {
            throw new Refusal(
                    "Steward cannot apply the pending mutations of " + name
                            + ", because the backup does not record which rows they had yet to change.",
                    Remedy.of("Take the rows without the pending mutations.", Action.SKIP_PENDING));
        }
        local.execute(Sql.of("SYSTEM START MERGES ?", table));
        pending.forEach(mutation -> Mutation.run(mutation.applying(table, definition()), table, local));
    }

    private boolean hasFingerprintOf(SavedPartition slice, ComparedTable table, Session server) {
        if (slice.fingerprint() == null) {
            return false;
        }
        RowChecksum live = RowChecksum.of(
                table.holder().name(),
                table.holder().definition(),
                source.hashed(),
                Partition.filterOf(List.of(slice.partition())),
                server.another().orElse(server));
        return live.fingerprint() == slice.fingerprint() && (table.isReplacing() || live.rows() == slice.rows());
    }
}
