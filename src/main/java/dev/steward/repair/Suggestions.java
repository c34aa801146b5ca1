package dev.steward.repair;

import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.toMap;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.restore.compare.OwnShard;
import dev.steward.restore.compare.Presence;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.Renaming;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.restore.undrop.DroppedTable;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses among undropping, appending whole partitions, repairing and replacing, in that order. It reads no rows. */
public final class Suggestions {
    private final Backup backup;
    private final TableName table;
    private final Session session;

    private Suggestions(Backup backup, TableName table, Session session) {
        this.backup = backup;
        this.table = table;
        this.session = session;
    }

    /** Empty if a plain restore is the way, if nothing was lost, or if the user must first choose a shard. */
    public static Optional<Suggestion> of(
            Backup opened, TableName table, Presence presence, ScratchSpace space, Session session) {
        Backup backup = OwnShard.in(opened, session);
        var suggestions = new Suggestions(backup, table, session);
        if (presence == Presence.MISSING) {
            return suggestions.undrop();
        }
        if (presence == Presence.IDENTICAL || backup.shards().size() > 1) {
            return Optional.empty();
        }
        try (ScratchEngine scratch = space.engine()) {
            Optional<RowSource> source = RowSource.of(backup, table, scratch)
                    .filter(rows -> !rows.slices().isEmpty());
            return source.isEmpty()
                    ? suggestions.withoutRows(presence)
                    : suggestions.withRows(source.orElseThrow(), presence);
        }
    }

    private Optional<Suggestion> undrop() {
        for (DroppedTable dropped : DroppedTable.all(session)) {
            if (dropped.name().equals(table)) {
                String reason =
                        "The server keeps the dropped " + table + " for another " + Times.span(dropped.timeLeft())
                                + ", so an undrop brings back all its rows, also those that are newer than the backup.";
                return Optional.of(new Suggestion.UndropTable(table, reason));
            }
        }
        return Optional.empty();
    }

    private Optional<Suggestion> withoutRows(Presence presence) {
        return presence != Presence.DIFFERENT
                ? Optional.empty()
                : Optional.of(new Suggestion.Replace(
                        request(Set.of(), Action.REPLACE, Action.KEEP_ROWS, Action.SCHEMA_ONLY),
                        "The backup has only the definition of " + table
                                + ", so replace the live definition and keep any live rows."));
    }

    private Optional<Suggestion> withRows(RowSource source, Presence presence) {
        var schema = new LiveSchema(session);
        return schema.object(table)
                .flatMap(live -> schema.object(Rows.holderOf(table, live.definition())))
                .map(holder -> Optional.of(source)
                        .filter(any -> presence != Presence.DIFFERENT)
                        .flatMap(rows -> append(rows, holder.name()))
                        .orElseGet(() -> repairOrReplace(holder.definition(), source.storage(), presence)));
    }

    /** A partition that a TTL has emptied is not lost, and a pending mutation may have been meant. A repair tells both apart. */
    private Optional<Suggestion> append(RowSource source, TableName holder) {
        List<SavedPartition> saved = source.slices();
        if (Ttls.anyIn(source.storage())
                || !source.pending(saved).isEmpty()
                || saved.stream().anyMatch(partition -> partition.partition().isEmpty())) {
            return Optional.empty();
        }
        return Partition.allOf(holder, session).flatMap(live -> {
            Map<String, Partition> byId = live.stream().collect(toMap(Partition::id, partition -> partition));
            List<String> missing = saved.stream()
                    .map(SavedPartition::partition)
                    .filter(id -> !byId.containsKey(id))
                    .toList();
            boolean othersHaveShrunk = saved.stream()
                    .anyMatch(then -> Optional.ofNullable(byId.get(then.partition()))
                            .filter(now -> !now.hasTheBlocksOf(then.partsSignature())
                                    && (now.masked() || now.rows() < then.rows()))
                            .isPresent());
            if (missing.isEmpty() || othersHaveShrunk || (!live.isEmpty() && mayBeCancelled(source, holder, missing))) {
                return Optional.empty();
            }
            String reason = live.isEmpty()
                    ? table + " is empty, so the backup's rows can be appended without replacing the table."
                    : table + " lacks the whole of " + Partition.inWords(missing)
                            + ", so restore only those rows and leave all other rows as they are.";
            RestoreRequest request = request(live.isEmpty() ? Set.of() : Set.copyOf(missing), Action.APPEND);
            return Optional.of(new Suggestion.AppendRows(request, reason + onDetached(holder, missing)));
        });
    }

    /** Newer inserts can empty a partition too. Only a DROP or DETACH in the query log shows that they have not. */
    private boolean mayBeCancelled(RowSource source, TableName holder, List<String> missing) {
        Definition saved = source.storage();
        boolean insertsRemoveKeys = Rows.areReplaced(saved)
                ? PurgedTombstones.arePossibleIn(holder, saved, backup.info(), false, session)
                : TableEngine.of(saved).plainName().matches(".*(Summing|Collapsing).*");
        return insertsRemoveKeys
                && !DroppedPartitions.among(
                                source.slices(),
                                holder,
                                requireNonNullElseGet(backup.info().startedAt(), session::now),
                                session)
                        .containsAll(missing);
    }

    /** A part that a user has detached has no reason. */
    private String onDetached(TableName holder, List<String> partitions) {
        Sql query = Sql.of(
                "SELECT toInt64(count()) FROM system.detached_parts WHERE database = ? AND table = ? AND partition_id IN ? AND reason = ''",
                holder.database(),
                holder.table(),
                partitions);
        return ServerFailure.unlessDenied(() -> session.number(query))
                .filter(parts -> parts > 0)
                .map(
                        parts -> " The server still has " + Amounts.count(parts, "detached part")
                                + " with these rows, and perhaps with newer ones. To get those back, attach the parts instead. Doing both would duplicate the rows.")
                .orElse("");
    }

    private Suggestion repairOrReplace(Definition live, Definition saved, Presence presence) {
        try {
            ComparedColumns.requireComparable(table, live, saved);
        } catch (Refusal incomparable) {
            return new Suggestion.Replace(
                    request(Set.of(), Action.REPLACE),
                    "The engine of " + table
                            + " rules out a repair, so replace the table, which sets the live table aside.");
        }
        return new Suggestion.RepairRows(
                table,
                presence == Presence.DIFFERENT
                        ? "The definition of " + table
                                + " has changed, but a repair can put back lost rows and dropped columns, and keeps the newer rows."
                        : "The rows of " + table + (presence == Presence.OTHER_ROWS ? " differ" : " may differ")
                                + " from the backup, and a repair puts back only what was lost and keeps the newer rows.");
    }

    /** An incomplete backup becomes a risk in the plan, which the user must accept there. */
    private RestoreRequest request(Set<String> partitions, Action... actions) {
        RestoreOptions options = RestoreOptions.of(actions)
                .allowing(Permission.INCOMPLETE_BACKUP)
                .allowing(Permission.DEPENDENCIES);
        return new RestoreRequest(
                backup,
                Set.of(ObjectId.of(table)),
                Renaming.NONE,
                options,
                null,
                OnCluster.NONE,
                Map.of(),
                partitions,
                Set.of(),
                "");
    }
}
