package dev.steward.schema;

import dev.steward.sql.TableName;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The hidden tables in which materialized views and TimeSeries tables keep their rows. Steward treats them as part of
 * their owner.
 */
public final class InnerTables {
    /** Older servers call the samples "data". */
    private static final List<String> TIME_SERIES_ROLES = List.of("samples", "data", "tags", "metrics");

    private InnerTables() {}

    /**
     * The names that the inner tables of a TimeSeries table may have, always in the same order. The list is empty for
     * other objects.
     */
    public static List<String> ofTimeSeries(String table, String engine, @Nullable UUID uuid) {
        return !engine.equals("TimeSeries")
                ? List.of()
                : TIME_SERIES_ROLES.stream()
                        .map(role -> uuid == null ? ".inner." + role + "." + table : ".inner_id." + role + "." + uuid)
                        .toList();
    }

    /** The names that the inner tables of any object may have. */
    public static List<TableName> of(TableName owner, Definition definition) {
        List<String> names = definition.kind() == ObjectKind.MATERIALIZED_VIEW
                        && definition.clause("TO").isEmpty()
                ? List.of(nameFor(owner.table(), definition.uuid()))
                : ofTimeSeries(owner.table(), definition.engine(), definition.uuid());
        return names.stream().map(name -> new TableName(owner.database(), name)).toList();
    }

    public static boolean isInner(String table) {
        return table.startsWith(".inner_id.") || table.startsWith(".inner.") || isTemporary(table);
    }

    /** Such a table exists only while a refreshable view is being refreshed. */
    public static boolean isTemporary(String table) {
        return table.startsWith(".tmp.inner");
    }

    public static String nameFor(String view, @Nullable UUID viewUuid) {
        return viewUuid == null ? ".inner." + view : ".inner_id." + viewUuid;
    }
}
