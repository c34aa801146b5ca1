package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Collections;
import java.util.HashSet;

/** A key that was deleted by an insert leaves no trace in a ReplacingMergeTree once its tombstone has been purged. */
final class PurgedTombstones {
    private PurgedTombstones() {}

    /** Whether a TTL with a condition, OPTIMIZE … CLEANUP, or a DELETE that the server remembers may have purged some. */
    static boolean arePossibleIn(TableName table, Definition definition, Session server) {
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
        if (markers.isEmpty()) {
            return false;
        }
        Sql query = Sql.of(
                "SELECT command FROM system.mutations WHERE database = ? AND table = ? AND match(command, 'DELETE|_row_exists')",
                table.database(),
                table.table());
        return ServerFailure.unlessDenied(
                        () -> !Collections.disjoint(ComparedTable.namesIn(server.strings(query)), markers))
                .orElse(true);
    }
}
