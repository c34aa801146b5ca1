package dev.steward.archive;

import static java.util.Objects.requireNonNull;

import dev.steward.schema.ObjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The objects in a backup.
 *
 * @param globals functions, named collections and workloads
 */
public record Inventory(
        SortedMap<String, DatabaseEntry> databases, SortedSet<ObjectId> globals, List<AccessEntity> access) {
    /** Its collections can be added to. */
    public static Inventory empty() {
        return new Inventory(new TreeMap<>(), new TreeSet<>(), new ArrayList<>());
    }

    public void add(DatabaseEntry database) {
        databases.put(database.name(), database);
    }

    /** Its database must have been added. */
    public void add(TableEntry table) {
        requireNonNull(databases.get(table.name().database()))
                .tables()
                .put(table.name().table(), table);
    }
}
