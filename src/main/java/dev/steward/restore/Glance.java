package dev.steward.restore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Backup;
import dev.steward.archive.PartEntry;
import dev.steward.archive.TableEntry;
import dev.steward.backup.BackupItem;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.PartName;
import dev.steward.rows.Slice;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Compares the rows of all tables with a backup, from system tables alone. It can miss a difference. */
final class Glance {
    private Glance() {}

    static Set<ObjectId> withOtherRows(Backup backup, Map<ObjectId, Definition> definitions, Session session) {
        Map<ObjectId, BackupItem> saved = BackupItem.allIn(backup).stream()
                .filter(BackupItem::hasRows)
                .collect(toMap(BackupItem::id, item -> item));
        Map<TableName, Long> mutations = mutations(session);
        return BackupItem.allOn(session).stream()
                .filter(live -> saved.containsKey(live.id()) && definitions.containsKey(live.id()))
                .filter(live -> differInNumber(requireNonNull(saved.get(live.id())), live)
                        || mutations.getOrDefault(live.id().table(), 0L)
                                > savedMutation(backup, live.id().table(), requireNonNull(definitions.get(live.id()))))
                .map(BackupItem::id)
                .collect(toSet());
    }

    /** Merges change the number of some tables' rows, and ch-backup does not record it. */
    private static boolean differInNumber(BackupItem saved, BackupItem live) {
        boolean comparable =
                saved.rows() >= 0 && !live.engine().matches(".*(ing|Graphite)MergeTree|MaterializedView|TimeSeries");
        return live.rows() >= 0
                && (comparable ? saved.rows() != live.rows() : (saved.rows() == 0) != (live.rows() == 0));
    }

    /** A table that has been restored began without any. */
    private static long savedMutation(Backup backup, TableName name, Definition live) {
        TableEntry table = backup.table(name).orElseThrow();
        return !Objects.equals(table.uuid(), live.uuid())
                ? 0
                : PartName.mutationIn(Stream.concat(
                        backup.savedRowsOf(name).stream()
                                .flatMap(rows -> rows.slices().stream())
                                .map(Slice::mark),
                        Stream.of(PartName.markOf(
                                table.parts().stream().map(PartEntry::name).toList()))));
    }

    private static Map<TableName, Long> mutations(Session session) {
        return ServerFailure.unlessDenied(() -> session.list(
                        Sql.of(
                                "SELECT database, table, max(data_version) AS latest FROM system.parts WHERE active AND data_version != min_block_number GROUP BY database, table"),
                        row -> Map.entry(
                                new TableName(row.string("database"), row.string("table")), row.number("latest"))))
                .orElse(List.of())
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
