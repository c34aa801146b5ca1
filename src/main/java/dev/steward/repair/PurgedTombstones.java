package dev.steward.repair;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Set;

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
        List<String> arguments = TableEngine.of(definition).ownArguments();
        if (arguments.size() < 2) {
            return false;
        }
        if (parsed.clause("SETTINGS")
                .matches("(?s).*(merge_with_cleanup = (1|true)|clean_deleted_rows = 'Always').*")) {
            return true;
        }
        Set<String> marker = ComparedTable.namesIn(List.of(arguments.get(1)));
        Sql query = Sql.of(
                "SELECT command FROM system.mutations WHERE database = ? AND table = ? AND match(command, 'DELETE|_row_exists')",
                table.database(),
                table.table());
        return ServerFailure.unlessDenied(() -> server.strings(query)).orElse(List.of()).stream()
                .anyMatch(command -> ComparedTable.namesIn(List.of(command)).containsAll(marker));
    }
}
