package dev.steward.archive;

import dev.steward.schema.ObjectId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What a full catalogue lists.
 *
 * @param globals functions, named collections and workloads
 * @param cloudDisks the disks on S3, whose parts are not in the backup
 */
record Catalogue(
        SortedMap<String, DatabaseEntry> databases,
        SortedSet<ObjectId> globals,
        List<AccessEntity> access,
        Set<String> cloudDisks) {
    static Catalogue empty() {
        return new Catalogue(new TreeMap<>(), new TreeSet<>(), new ArrayList<>(), new HashSet<>());
    }
}
