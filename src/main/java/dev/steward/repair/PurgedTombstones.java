package dev.steward.repair;

import static java.util.Objects.requireNonNullElse;

import dev.steward.archive.BackupInfo;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;

/** A key that was deleted by an insert leaves no trace in a ReplacingMergeTree once its tombstone has been purged. */
final class PurgedTombstones {
    private PurgedTombstones() {}

    /**
     * Whether a TTL with a condition, OPTIMIZE … CLEANUP, a rebuild or a mutation may have purged some since the backup.
     *
     * @param rebuilt whether another table has taken the place of the backup's
     */
    static boolean arePossibleIn(
            TableName table, Definition definition, BackupInfo backup, boolean rebuilt, Session server) {
        ParsedDefinition parsed = ParsedDefinition.of(definition);
        if (Ttls.removing(parsed.clause("TTL")).stream()
                .anyMatch(rule -> !rule.condition().isEmpty())) {
            return true;
        }
        if (parsed.clause("SETTINGS")
                .matches("(?s).*(merge_with_cleanup = (1|true)|clean_deleted_rows = 'Always').*")) {
            return true;
        }
        // CDC tools mark a delete in a column such as __deleted or _peerdb_is_deleted, of which the engine need not
        // know.
        var markers = new HashSet<>(ComparedTable.namesIn(
                TableEngine.of(definition).ownArguments().stream().skip(1).toList()));
        Rows.storedColumns(definition).stream()
                .filter(column -> column.matches("(?i).*deleted.*|_sign"))
                .forEach(markers::add);
        if (markers.isEmpty() || rebuilt) {
            return !markers.isEmpty();
        }
        // A native backup records the server's local time, which may be 14 hours ahead.
        long since = requireNonNullElse(backup.startedAt(), Instant.EPOCH)
                .minus(Duration.ofHours(backup.isNative() ? 14 : 0))
                .getEpochSecond();
        Sql query = Sql.of(
                "SELECT command FROM system.mutations WHERE database = ? AND table = ? AND toInt64(create_time) >= ? AND match(command, 'DELETE|_row_exists|TTL')",
                table.database(),
                table.table(),
                since);
        return ServerFailure.unlessDenied(() -> server.strings(query))
                .map(commands -> commands.stream().anyMatch(command -> command.contains("MATERIALIZE TTL"))
                        || !Collections.disjoint(ComparedTable.namesIn(commands), markers))
                .orElse(true);
    }
}
