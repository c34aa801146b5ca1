package dev.steward.schema;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The hidden tables in which materialized views keep their rows. A view and its inner table are one object. */
public final class InnerTables {
    private InnerTables() {}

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
