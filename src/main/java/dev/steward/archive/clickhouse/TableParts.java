package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.steward.archive.DataPart;
import dev.steward.archive.TableData;
import dev.steward.archive.files.Once;
import dev.steward.rows.PartName;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.TableName;
import dev.steward.table.Replication;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Chooses the parts of one table: those of one replica in each shard. */
final class TableParts {
    static final String MUTATIONS = "mutations";

    private final StoredFiles stored;
    private final TableName table;
    private final SortedMap<Layout.Host, Definition> definitions;
    private final Definition definition;
    private final List<DataPart> parts = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** @param definitions by host; the first is the one that a restore uses */
    TableParts(StoredFiles stored, TableName table, SortedMap<Layout.Host, Definition> definitions) {
        this.stored = stored;
        this.table = table;
        this.definitions = definitions;
        definition = definitionAt(definitions.firstKey());
    }

    TableData.DataParts among(SortedMap<Layout.Host, Map<String, List<IndexedFile>>> files) {
        var groups = new TreeMap<String, SortedMap<Layout.Host, Map<String, List<IndexedFile>>>>();
        files.forEach((host, folders) ->
                groups.computeIfAbsent(groupOf(host), absent -> new TreeMap<>()).put(host, folders));
        groups.values().stream()
                .sorted(Comparator.comparing(group -> group.firstKey()))
                .forEach(this::addOneReplica);
        int shards = (int) Math.max(
                groups.size(),
                definitions.keySet().stream().map(this::groupOf).distinct().count());
        Map<String, String> settings = ParsedDefinition.of(definition).settings();
        boolean allowsPatches = Stream.of("enable_block_number_column", "enable_block_offset_column")
                .allMatch(setting -> List.of("1", "true").contains(settings.getOrDefault(setting, "")));
        String note = table
                + " allows lightweight updates. ClickHouse's own BACKUP leaves out those that no merge has written into the parts, and does not record whether there were any.";
        List<String> notes = parts.isEmpty() || !allowsPatches ? List.of() : List.of(note);
        return new TableData.DataParts(List.copyOf(parts), List.copyOf(warnings), notes, shards);
    }

    /** Hosts of one group have the same rows. A table is replicated across shards if all give it the same Keeper path. */
    private String groupOf(Layout.Host host) {
        return Replication.fixedPathOf(definitionAt(host)).orElse("shard " + host.shard());
    }

    private Definition definitionAt(Layout.Host host) {
        return requireNonNull(definitions.get(definitions.containsKey(host) ? host : definitions.firstKey()));
    }

    private void addOneReplica(SortedMap<Layout.Host, Map<String, List<IndexedFile>>> replicas) {
        Layout.Host host = replicas.keySet().stream()
                .filter(candidate ->
                        !partsIn(requireNonNull(replicas.get(candidate))).isEmpty())
                .findFirst()
                .orElse(replicas.firstKey());
        Map<String, List<IndexedFile>> folders = requireNonNull(replicas.get(host));
        TableEngine engine = TableEngine.of(definition);
        boolean replicated = engine.family() != TableEngine.Family.PLAIN;
        if (!replicated
                && replicas.values().stream()
                        .anyMatch(other -> !contentOf(other).equals(contentOf(folders)))) {
            warnings.add(table + " is not replicated, and its files differ between the replicas of shard "
                    + host.shard() + ". Steward takes the rows of replica " + host.replica() + ".");
        }
        Definition own = definitionAt(host);
        String whyUnreadable = Rows.fitTogether(own, definition)
                ? ""
                : "come from shard " + host.shard() + ", where the table has other columns, keys or another engine";
        // The server saves the mutations of a replicated table under only one of its replicas.
        List<IndexedFile> mutationFiles = (replicated ? replicas.values() : List.of(folders))
                .stream()
                        .flatMap(any -> any.getOrDefault(MUTATIONS, List.of()).stream())
                        .toList();
        var mutations = new Once<>(() -> read(mutationFiles, host));
        if (engine.isMergeTree()) {
            partsIn(folders)
                    .forEach((name, files) -> parts.add(new NativePart(
                            stored, name, own, files, whyUnreadable, () -> pendingFor(name, mutations))));
        } else {
            partsIn(folders).values().stream()
                    .filter(files -> !isEmptyLog(files))
                    .forEach(files ->
                            parts.add(new NativePart(stored, "all_1_1_0", own, files, whyUnreadable, List::of)));
        }
    }

    private static List<PendingMutation> pendingFor(String part, Once<Collection<MutationFile>> mutations) {
        return PartName.parse(part).stream()
                .flatMap(name -> mutations.get().stream().flatMap(mutation -> mutation.pendingFor(name).stream()))
                .toList();
    }

    private Collection<MutationFile> read(List<IndexedFile> files, Layout.Host host) {
        // By number, because one rename may follow another: 9.txt comes before 10.txt.
        var byName = new TreeMap<String, MutationFile>(
                Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));
        for (IndexedFile file : files) {
            byName.computeIfAbsent(
                    file.leaf(),
                    name -> MutationFile.parse(host.shard() + "/" + name, stored.bytesOf(file))
                            .orElseThrow(
                                    () -> stored.damaged("file " + file.name() + " does not describe a mutation")));
        }
        return byName.values();
    }

    private static boolean isEmptyLog(List<IndexedFile> files) {
        List<IndexedFile> values =
                files.stream().filter(file -> file.leaf().endsWith(".bin")).toList();
        return !values.isEmpty() && values.stream().allMatch(file -> file.size() == 0);
    }

    private static Map<String, List<IndexedFile>> partsIn(Map<String, List<IndexedFile>> folders) {
        var found = new TreeMap<>(folders);
        found.remove(MUTATIONS);
        return found;
    }

    private static Set<Fingerprint> contentOf(Map<String, List<IndexedFile>> folders) {
        return folders.values().stream()
                .flatMap(List::stream)
                .map(IndexedFile::whole)
                .collect(toSet());
    }
}
