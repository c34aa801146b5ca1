package dev.steward.archive;

import dev.steward.schema.InnerTables;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A database in a backup.
 *
 * @param engineWithArguments recorded only for Replicated databases
 * @param tables by name, inner tables included
 */
public record DatabaseEntry(
        String name,
        String engine,
        @Nullable String engineWithArguments,
        @Nullable UUID uuid,
        SortedMap<String, TableEntry> tables) {
    /** Tables can be added to it. */
    public static DatabaseEntry empty(String name, String engine, @Nullable UUID uuid) {
        return new DatabaseEntry(name, engine, null, uuid, new TreeMap<>());
    }

    /** The tables, views and dictionaries that a user would name. */
    public List<TableEntry> objects() {
        return tables.values().stream()
                .filter(table -> !InnerTables.isInner(table.name().table()))
                .toList();
    }
}
