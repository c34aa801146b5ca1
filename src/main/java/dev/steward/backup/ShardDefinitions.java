package dev.steward.backup;

import dev.steward.archive.Backup;
import dev.steward.archive.BackupWriter;
import dev.steward.archive.DatabaseEntry;
import dev.steward.archive.TableEntry;
import dev.steward.job.Job;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** The definitions that the shards of a cluster have saved, by the numbers of the shards. */
record ShardDefinitions(SortedMap<Integer, Backup> shards) {
    private static final int MOST_NAMED = 20;

    /** Each object comes from the first shard that has it, with that shard's inner tables. */
    void addTo(BackupWriter writer, Job job) {
        for (ObjectId id : objects()) {
            Backup first = holding(id).get(0).getValue();
            if (id.isGlobal()) {
                writer.add(id, first.definitionOf(id), job);
            } else if (!id.isTable()) {
                addDatabase(first.database(id.database()).orElseThrow(), first.definitionOf(id), writer, job);
            }
        }
    }

    /** A sentence for each object that is not the same on all shards. Keeper paths and UUIDs do not count. */
    List<String> differences() {
        List<String> all =
                objects().stream().flatMap(id -> differenceIn(id).stream()).toList();
        var named = new ArrayList<>(all.stream().limit(MOST_NAMED).toList());
        if (all.size() > MOST_NAMED) {
            named.add(Amounts.count(all.size() - MOST_NAMED, "more object") + " also differ between the shards.");
        }
        return named;
    }

    private void addDatabase(DatabaseEntry first, Definition definition, BackupWriter writer, Job job) {
        var entries = new TreeMap<String, TableEntry>();
        var definitions = new TreeMap<String, Definition>();
        for (Backup backup : shards.values()) {
            backup.database(first.name()).stream()
                    .flatMap(database -> database.objects().stream())
                    .filter(table -> !entries.containsKey(table.name().table()))
                    .flatMap(table -> Stream.concat(
                            Stream.of(table, backup.holderOf(table)), backup.seriesTablesOf(table).stream()))
                    .forEach(table -> {
                        entries.put(table.name().table(), table);
                        definitions.put(table.name().table(), backup.definitionOf(table.name()));
                    });
        }
        writer.add(
                new DatabaseEntry(first.name(), first.engine(), first.engineWithArguments(), first.uuid(), entries),
                definition,
                definitions,
                job);
    }

    private Optional<String> differenceIn(ObjectId id) {
        List<Map.Entry<Integer, Backup>> holding = holding(id);
        if (holding.size() < shards.size()) {
            return Optional.of(id + " is only on shard "
                    + Amounts.some(holding.stream().map(Map.Entry::getKey).toList()) + ".");
        }
        Function<Backup, Definition> comparable =
                backup -> id.isTable() ? Replication.comparable(backup.definitionOf(id)) : backup.definitionOf(id);
        Definition first = comparable.apply(holding.get(0).getValue());
        List<Integer> others = holding.stream()
                .filter(shard -> id.group() == ObjectId.Group.DATABASE
                        ? !comparable.apply(shard.getValue()).engine().equals(first.engine())
                        : !comparable.apply(shard.getValue()).isEquivalentTo(first))
                .map(Map.Entry::getKey)
                .toList();
        return Optional.of(id + " has another definition on shard " + Amounts.some(others) + " than on shard "
                        + holding.get(0).getKey() + ".")
                .filter(any -> !others.isEmpty());
    }

    private List<ObjectId> objects() {
        return shards.values().stream()
                .flatMap(backup -> backup.objects().stream())
                .distinct()
                .sorted()
                .toList();
    }

    private List<Map.Entry<Integer, Backup>> holding(ObjectId id) {
        return shards.entrySet().stream()
                .filter(shard -> shard.getValue().holds(id))
                .toList();
    }
}
