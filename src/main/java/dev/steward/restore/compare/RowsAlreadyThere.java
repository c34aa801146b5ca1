package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.journal.Noted;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.history.RecordedLoad;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Definition;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Whether a live table of the backup's definition already has the rows that a restore would bring. */
record RowsAlreadyThere(RestoreRequest request, EarlierLoads earlier, LiveRows liveRows, Session session) {
    /** The notes say what an append would duplicate. */
    Noted<Boolean> in(RestoreItem object, RowLoad load) {
        Definition live = requireNonNull(object.live());
        TableName name = object.table();
        Optional<RecordedLoad> arrived = earlier.into(object.liveObject(), load);
        String signature = arrived.map(RecordedLoad::signatureAfterwards).orElse("");
        boolean unfinished = arrived.filter(earlier::isUnfinished).isPresent();
        // A signature can miss a change. So a request to replace gets proof, unless it goes on with an unfinished run.
        if (!signature.isEmpty()
                && (unfinished || !request.options().replaces())
                && signature.equals(liveRows.signature(object.liveObject()))
                && !hasShrunk(name, live, arrived.orElseThrow(), load)) {
            return Noted.of(true);
        }
        // The earlier run was cut off after it had put the rows in place. Rows that writers have added since are to
        // stay.
        if (unfinished
                && (signature.isEmpty()
                        || Rows.mutationIn(signature) == Rows.mutationIn(liveRows.signature(object.liveObject())))) {
            long loaded = SavedPartition.rowsIn(
                    earlier.finishedBy(arrived.orElseThrow()).values());
            return Noted.of(load.liveRows() >= (Rows.areKeptAsInserted(load.storage()) ? loaded : 1)
                    && !hasShrunk(name, live, arrived.orElseThrow(), load));
        }
        if (load.mode() == LoadMode.APPEND) {
            return overlaps(name, live, load)
                    ? Noted.of(false, onOverlap(name, live, arrived.isPresent()))
                    : Noted.of(false);
        }
        UUID origin = request.backup()
                .table(object.source().table())
                .filter(table -> SameRows.partsTellAll(request.backup(), table, load.storage()))
                .map(TableEntry::uuid)
                .orElse(null);
        Instant savedBy = origin != null && origin.equals(live.uuid())
                ? request.backup().info().endedAt()
                : null;
        RowLoad counted = load.countedAs(arrived.map(earlier::finishedBy).orElse(Map.of()));
        return Noted.of(load.applied().isEmpty()
                && SameRows.areIn(Rows.holderOf(name, live), counted, savedBy, liveRows, session));
    }

    /** Newer rows in other partitions must not hide that one has been dropped since. */
    private boolean hasShrunk(TableName name, Definition live, RecordedLoad arrived, RowLoad load) {
        if (load.mode() == LoadMode.APPEND
                || !Rows.areKeptAsInserted(load.storage())
                || !live.isMergeTree()
                || !load.applied().isEmpty()
                || ZoneShift.differs(load.timeZone(), session)) {
            return false;
        }
        return liveRows.partitions(Rows.holderOf(name, live))
                .map(all -> all.stream().collect(toMap(Partition::id, Partition::rows)))
                .filter(rows -> earlier.finishedBy(arrived).values().stream()
                        .anyMatch(then ->
                                !then.partition().isEmpty() && rows.getOrDefault(then.partition(), 0L) < then.rows()))
                .isPresent();
    }

    private boolean overlaps(TableName name, Definition live, RowLoad load) {
        return liveRows.partitions(Rows.holderOf(name, live))
                .filter(all -> live.isMergeTree())
                .map(all -> all.stream()
                        .map(Partition::id)
                        .anyMatch(id -> load.partitions().contains(id)
                                || load.partitions().contains("")))
                .orElseGet(() -> load.liveRows() > 0);
    }

    private Note onOverlap(TableName name, Definition live, boolean restoredBefore) {
        if (restoredBefore) {
            return Losses.note(
                    "These rows have been restored into " + name + " before. Appending them again may duplicate them.");
        }
        if (Rows.areMerged(live)) {
            return Losses.note(Losses.ofAppendingByKey(name));
        }
        String overlap = name + " already has rows in these partitions. ";
        String check =
                "Steward first loads the backup's rows and compares them, and appends nothing if any row would be a duplicate.";
        return request.options().acceptsLoss()
                ? Note.risk(overlap + "Rows of the backup that are already there will be duplicated.")
                : Note.info(overlap + check);
    }
}
