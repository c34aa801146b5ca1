package dev.steward.backup;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.schema.AsideNames;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.TableStamp;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The objects of one database, read until none changes during the read. A server gives no snapshot of its definitions, so the tables are listed before and after, and those that changed in between are read again.
 *
 * @param skipped the tables that kept changing, or whose statements the server withheld
 */
record ConsistentSchemaRead(SortedMap<String, LiveObject> objects, List<String> skipped) {
    static final ConsistentSchemaRead NOTHING = new ConsistentSchemaRead(Collections.emptySortedMap(), List.of());

    private static final int ROUNDS = 3;

    /** Small enough for the progress bar to move, and large enough for round trips not to matter. */
    private static final int BATCH = 500;

    static ConsistentSchemaRead of(String database, Selection selection, LiveSchema schema, Job job) {
        Set<String> only = selection.tablesIn(database);
        var read = new ConcurrentHashMap<TableStamp, LiveObject>();
        List<TableStamp> listed = list(database, selection, schema);
        for (int round = 0; round < ROUNDS && !read.keySet().containsAll(listed); round++) {
            List<TableStamp> wanted =
                    listed.stream().filter(stamp -> !read.containsKey(stamp)).toList();
            boolean counted = round == 0;
            List<Integer> starts = Stream.iterate(0, at -> at < wanted.size(), at -> at + BATCH)
                    .toList();
            // Two at a time, so that the server formats one batch while the other is parsed.
            Parallel.forEach(starts, 2, job, start -> {
                Map<String, TableStamp> batch =
                        wanted.stream().skip(start).limit(BATCH).collect(toMap(TableStamp::table, stamp -> stamp));
                for (LiveObject object : schema.objects(database, List.copyOf(batch.keySet()))) {
                    read.put(requireNonNull(batch.get(object.name().table())), object);
                }
                job.advance(batch.keySet().stream()
                        .filter(table -> counted && !InnerTables.isInner(table))
                        .count());
            });
            listed = list(database, selection, schema);
        }
        var objects = new TreeMap<String, LiveObject>();
        var skipped = new ArrayList<String>();
        for (TableStamp stamp : listed) {
            LiveObject object = read.get(stamp);
            if (object != null) {
                objects.put(stamp.table(), object);
            } else {
                skipped.add(stamp.table());
            }
        }
        only.stream()
                .filter(table -> !objects.containsKey(table) && !skipped.contains(table))
                .sorted()
                .forEach(skipped::add);
        return new ConsistentSchemaRead(objects, skipped);
    }

    /** Inner tables go with their owners. */
    private static List<TableStamp> list(String database, Selection selection, LiveSchema schema) {
        List<TableStamp> all = schema.stamps(database).stream()
                .filter(stamp -> !InnerTables.isTemporary(stamp.table()) && !AsideNames.matches(stamp.table()))
                .toList();
        boolean whole = selection.tablesIn(database).isEmpty();
        Set<String> exceptions = all.stream()
                .filter(stamp -> selection.covers(new TableName(database, stamp.table())) != whole)
                .flatMap(stamp -> Stream.concat(
                        Stream.of(stamp.table()),
                        Stream.of(null, UUID.fromString(stamp.uuid()))
                                .flatMap(uuid -> Stream.concat(
                                        Stream.of(InnerTables.nameFor(stamp.table(), uuid)),
                                        InnerTables.ofTimeSeries(stamp.table(), "TimeSeries", uuid).stream()))))
                .collect(toSet());
        return all.stream()
                .filter(stamp -> exceptions.contains(stamp.table()) != whole)
                .toList();
    }
}
