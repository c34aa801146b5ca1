package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableEntry;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.job.Parallel;
import dev.steward.rows.PartName;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Compares the rows of all tables with a backup in a moment: by their parts and counts, and for small tables by fingerprint. */
final class QuickRowComparison {
    private static final long LARGEST_SCANNED = 64_000_000;
    private static final long LARGEST_EMPTY_PART = 100_000;
    private static final int MOST_SCANS = 200;
    private static final int AT_ONCE = 3;

    private final Backup backup;
    private final Session session;
    private final Optional<Map<TableName, List<Partition>>> partitions;
    private final AtomicInteger counted = new AtomicInteger();
    private final AtomicInteger scans = new AtomicInteger();

    private QuickRowComparison(Backup backup, Session session) {
        this.backup = backup;
        this.session = session;
        partitions = Partition.allIn(
                backup.databases().stream().map(DatabaseEntry::name).toList(), session);
    }

    /** For those of the live tables whose rows the backup has. Their definitions must be the backup's. */
    static Map<ObjectId, Presence> of(Backup backup, Map<ObjectId, Definition> live, Session session) {
        List<BackupItem> saved = BackupItem.allIn(backup).stream()
                .filter(item -> item.hasRows() && live.containsKey(item.id()))
                .toList();
        if (saved.isEmpty()) {
            return Map.of();
        }
        var comparison = new QuickRowComparison(backup, session);
        Map<ObjectId, BackupItem> sizes =
                BackupItem.allOn(session).stream().collect(toMap(BackupItem::id, item -> item));
        var found = new ConcurrentHashMap<ObjectId, Presence>();
        Parallel.forEach(saved, AT_ONCE, session.job(), item -> {
            BackupItem size = sizes.get(item.id());
            Definition definition = requireNonNull(live.get(item.id()));
            found.put(item.id(), size == null ? Presence.ROWS_UNKNOWN : comparison.compare(item, size, definition));
        });
        return found;
    }

    private Presence compare(BackupItem saved, BackupItem live, Definition definition) {
        TableName name = saved.id().table();
        TableEntry entry = backup.table(name).orElseThrow();
        TableName holder = Rows.holderOf(name, definition);
        Definition storage = backup.storageOf(entry);
        Optional<List<Partition>> parts = partitions.map(all -> all.getOrDefault(holder, List.of()));
        Map<String, String> signatures = signaturesOf(entry, parts.orElse(List.of()));
        Optional<List<Partition>> ownParts = parts.filter(any -> entry.uuid() != null
                && entry.uuid().equals(definition.uuid())
                && storage.isMergeTree()
                && SameRows.partsTellAll(backup, entry, storage)
                && !signatures.containsValue(""));
        boolean partial =
                backup.savedRowsOf(name).filter(SavedRows::areKnownToBePartial).isPresent();
        Instant savedBy = requireNonNullElse(backup.info().endedAt(), Instant.EPOCH);
        BiPredicate<Partition, String> same = (partition, signature) -> partition.matchesSignature(signature, savedBy);
        if (!partial
                && ownParts.filter(all -> SameRows.haveSignatures(all, signatures, same))
                        .isPresent()) {
            return Presence.IDENTICAL;
        }
        boolean countable =
                !Rows.areMerged(storage) && parts.stream().flatMap(List::stream).noneMatch(Partition::masked);
        if (live.rows() >= 0
                && ((countable && saved.rows() >= 0)
                        ? saved.rows() != live.rows()
                        : (saved.rows() == 0) != (live.rows() == 0))) {
            return Presence.OTHER_ROWS;
        }
        if (live.rows() == 0 && saved.rows() == 0) {
            return Presence.IDENTICAL;
        }
        return byFingerprint(name, holder, storage, live.bytes())
                .or(() -> ownParts.map(all -> !SameRows.haveSignatures(all, signatures, Partition::hasTheBlocksOf)
                        ? Presence.OTHER_ROWS
                        : partial || Ttls.anyIn(storage) ? Presence.ROWS_UNKNOWN : Presence.IDENTICAL))
                .orElse(Presence.ROWS_UNKNOWN);
    }

    private Optional<Presence> byFingerprint(TableName name, TableName holder, Definition storage, long bytes) {
        SavedRows saved = backup.savedRowsOf(name).orElse(null);
        if (saved == null
                || bytes > LARGEST_SCANNED
                || !SameRows.canBeFingerprinted(storage, saved.hashed(), saved.slices())
                || scans.incrementAndGet() > MOST_SCANS) {
            return Optional.empty();
        }
        try {
            return Optional.of(
                    SameRows.haveFingerprintOf(saved.slices(), holder, storage, Sql.of(""), session)
                            ? Presence.IDENTICAL
                            : Presence.OTHER_ROWS);
        } catch (ServerFailure | Refusal unreadable) {
            return Optional.empty();
        }
    }

    /** Empty parts do not count, as in a live partition. Reading a part's count takes a request, so that is done only for small ones that are not live. */
    private Map<String, String> signaturesOf(TableEntry table, List<Partition> live) {
        Set<String> withRows =
                live.stream().flatMap(partition -> partition.parts().stream()).collect(toSet());
        return backup.savedRowsOf(table.name())
                .map(saved -> saved.slices().stream()
                        .collect(toMap(SavedPartition::partition, SavedPartition::partsSignature)))
                .orElseGet(() -> backup.dataOf(table.name()).parts().stream()
                        .filter(part -> withRows.contains(part.name()) || !isEmpty(part))
                        .map(DataPart::name)
                        .collect(groupingBy(
                                part -> PartName.parse(part)
                                        .map(PartName::partition)
                                        .orElse(""),
                                Collectors.collectingAndThen(Collectors.toList(), PartName::signatureOf))));
    }

    private boolean isEmpty(DataPart part) {
        return part.bytes() <= LARGEST_EMPTY_PART
                && part.whyUnreadable().isEmpty()
                && counted.incrementAndGet() <= MOST_SCANS
                && part.rows().orElse(1) == 0;
    }
}
