package dev.steward.activity;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Cluster;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Refusal;
import dev.steward.journal.Note;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The partitions of a live table beside those in a backup. It compares counts and parts, and reads no values. */
public record PartitionComparison(List<Line> lines, List<Note> notes) {
    /** The most urgent first. */
    public enum Status {
        MISSING,
        SHRUNK,
        GROWN,
        NEW,
        /** The values may still differ. */
        SAME_COUNT,
        /** It has the very parts that were saved. */
        UNCHANGED,
        NOT_COMPARED
    }

    /** A count is null if that side lacks the partition, or has not counted its rows. */
    public record Line(
            String id,
            String label,
            @Nullable Long savedRows,
            @Nullable Long liveRows,
            long bytes,
            Status status) {
        private static Line of(Partition now, @Nullable Long savedRows, Status status) {
            return new Line(now.id(), now.label(), savedRows, now.rows(), now.bytes(), status);
        }

        public Optional<Long> difference() {
            return switch (status) {
                case MISSING -> Optional.ofNullable(savedRows).map(rows -> -rows);
                case NEW -> Optional.ofNullable(liveRows);
                case UNCHANGED -> Optional.of(0L);
                default -> savedRows == null || liveRows == null ? Optional.empty() : Optional.of(liveRows - savedRows);
            };
        }
    }

    /** With no backup, it lists the live partitions alone. */
    public static PartitionComparison of(
            TableName name, @Nullable SavedTable saved, ScratchSpace space, Session session) {
        Optional<LiveObject> table = Activity.holderOf(name, session);
        Map<String, Partition> live =
                table.map(holder -> partitionsOf(holder, session)).orElse(Map.of());
        if (saved == null) {
            Stream<Line> lines = live.values().stream().map(now -> Line.of(now, null, Status.NOT_COMPARED));
            return new PartitionComparison(lines.toList(), List.of());
        }
        try (ScratchEngine scratch = space.engine()) {
            scratch.followZone(session.timeZone());
            Backup backup = ownShardOf(saved.openRows(session.job()), saved.name(), session);
            RowSource source = RowSource.required(backup, saved.name(), scratch);
            List<SavedPartition> slices = source.describedSlices(session.job());
            var notes = new ArrayList<Note>();
            if (table.filter(now -> !keyOf(now.definition()).equals(keyOf(source.storage())))
                            .isPresent()
                    || slices.stream().anyMatch(slice -> slice.partition().isEmpty())
                    || live.containsKey("")) {
                notes.add(
                        Note.info(
                                "The table has no partitions, or not the same partition key as in the backup, so it is compared as a whole."));
                slices = List.of(new SavedPartition(
                        "", "", SavedPartition.rowsIn(slices), SavedPartition.bytesIn(slices), "", null));
                long rows = live.values().stream().mapToLong(Partition::rows).sum();
                live = table.isEmpty() ? Map.of() : Map.of("", Partition.whole(rows));
            }
            if (Rows.areThinnedByMerges(source.storage()) || Ttls.anyIn(source.storage())) {
                notes.add(Note.info("Merges or a TTL remove rows from this table, so fewer rows need not be a loss."));
            }
            boolean sameTable = table.isPresent()
                    && Objects.equals(
                            table.orElseThrow().uuid(), source.storage().uuid());
            var lines = new TreeMap<String, Line>();
            live.values().forEach(now -> lines.put(now.id(), Line.of(now, null, Status.NEW)));
            for (SavedPartition then : slices) {
                Partition now = live.get(then.partition());
                Long rows = then.rows() == SavedPartition.UNCOUNTED ? null : Long.valueOf(then.rows());
                if (now == null) {
                    Status status = then.rows() == 0 ? Status.SAME_COUNT : Status.MISSING;
                    lines.put(
                            then.partition(),
                            new Line(then.partition(), then.label(), rows, null, then.bytes(), status));
                } else {
                    lines.put(now.id(), Line.of(now, rows, statusOf(then, now, sameTable, saved)));
                }
            }
            return new PartitionComparison(List.copyOf(lines.values()), List.copyOf(notes));
        }
    }

    public long count(Status status) {
        return lines.stream().filter(line -> line.status == status).count();
    }

    /** ClickHouse's own backup of a cluster records only the numbers of its shards. */
    private static Backup ownShardOf(Backup backup, TableName table, Session session) {
        int shards = backup.dataOf(table).shards();
        if (shards <= 1) {
            return backup;
        }
        List<Integer> own = session.topology().own().stream()
                .filter(cluster -> cluster.shards().size() == backup.shards().size())
                .flatMap(cluster -> cluster.localShard().stream())
                .map(Cluster.Shard::number)
                .distinct()
                .toList();
        if (own.size() != 1) {
            throw new Refusal(
                    "Backup " + backup.name() + " has the rows of " + shards
                            + " shards, and Steward cannot tell which of them this server is.",
                    "Choose another backup, or compare the rows and name the shard there.");
        }
        return backup.ofShard(own.get(0));
    }

    private static Status statusOf(SavedPartition then, Partition now, boolean sameTable, SavedTable saved) {
        // Other tools' backups give only the names of the parts, and another shard can have parts of the same names.
        boolean hasOtherRows = !then.partsSignature().equals(now.partsSignature())
                && !now.masked()
                && then.rows() != SavedPartition.UNCOUNTED
                && then.rows() != now.rows();
        if (sameTable
                && !hasOtherRows
                && !then.partsSignature().isEmpty()
                && now.matchesSignature(then.partsSignature(), saved.end())) {
            return Status.UNCHANGED;
        }
        return then.rows() == SavedPartition.UNCOUNTED
                ? Status.NOT_COMPARED
                : now.rows() < then.rows()
                        ? Status.SHRUNK
                        : now.rows() > then.rows() ? Status.GROWN : Status.SAME_COUNT;
    }

    private static List<String> keyOf(Definition table) {
        return ParsedDefinition.of(table).keyOf("PARTITION BY");
    }

    /** By their IDs, with the rows that queries see. */
    private static Map<String, Partition> partitionsOf(LiveObject table, Session session) {
        if (!table.definition().isMergeTree()) {
            return Rows.canBeSelected(table.definition())
                    ? Map.of("", Partition.whole(Rows.countIn(table.name(), table.definition(), session)))
                    : Map.of();
        }
        Optional<List<Partition>> stored = Partition.allOf(table.name(), session);
        var byId = new TreeMap<String, Partition>();
        stored.orElse(List.of()).forEach(partition -> byId.put(partition.id(), partition));
        List<String> masked = byId.values().stream()
                .filter(Partition::masked)
                .map(Partition::id)
                .toList();
        if (stored.isPresent() && masked.isEmpty()) {
            return byId;
        }
        // The parts' own counts include deleted rows. Without a grant on system.parts, all partitions are counted here.
        Map<String, Partition> uncounted = Map.copyOf(byId);
        masked.forEach(byId::remove);
        Sql query = Sql.of(
                "SELECT toString(_partition_id) AS steward_id, toInt64(count()) AS steward_rows FROM ?? GROUP BY _partition_id",
                table.name(),
                Partition.filterOf(masked));
        Map<String, Long> counted =
                session.patiently().map(query, row -> row.string("steward_id"), row -> row.number("steward_rows"));
        counted.forEach((id, rows) -> {
            Partition known = uncounted.getOrDefault(id, Partition.whole(0));
            byId.put(
                    id,
                    new Partition(
                            id,
                            known.label(),
                            rows,
                            known.bytes(),
                            known.parts(),
                            known.masked(),
                            known.digest(),
                            known.modifiedAt()));
        });
        return byId;
    }
}
