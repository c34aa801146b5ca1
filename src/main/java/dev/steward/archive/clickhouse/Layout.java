package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import dev.steward.text.Percent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts the files of an index by the objects and the hosts that they belong to. */
final class Layout {
    private static final Pattern FOLDER =
            Pattern.compile("(?:shards/(\\d{1,9})/(?:replicas/(\\d{1,9})/)?)?([^/]+)/(?:([^/]+)/(?:([^/]+)/(.*))?)?");
    private static final Set<String> SERVERS_OWN = Set.of("system", "information_schema", "INFORMATION_SCHEMA");
    private static final Set<String> ACCESS_TABLES =
            Set.of("users", "roles", "settings_profiles", "row_policies", "quotas");
    private static final Map<String, ObjectId.Group> GLOBALS =
            Map.of("functions", ObjectId.Group.FUNCTION, "named_collections", ObjectId.Group.NAMED_COLLECTION);
    private static final String SQL = ".sql";
    private static final String HOST = "(shards/\\d+/(replicas/\\d+/)?)?";
    private static final Pattern USERS_FILE = Pattern.compile(HOST + "(metadata/[^/]+(/[^/]+)?|data/[^/]+/[^/]+/.+)");
    private static final Pattern GLOBAL_FILE = Pattern.compile(HOST + "data/system/(" + String.join("|", ACCESS_TABLES)
            + "|" + String.join("|", GLOBALS.keySet()) + ")/.+");

    /** A server of a cluster, counted from 1. Both numbers are 0 in a backup of one server. */
    record Host(int shard, int replica) implements Comparable<Host> {
        @Override
        public int compareTo(Host other) {
            return shard != other.shard ? Integer.compare(shard, other.shard) : Integer.compare(replica, other.replica);
        }
    }

    private final SortedMap<ObjectId, SortedMap<Host, IndexedFile>> statements = new TreeMap<>();
    /** For each table and host, the files in each sub-folder. Those in the table's own folder are under an empty name. */
    private final Map<TableName, SortedMap<Host, Map<String, List<IndexedFile>>>> data = new HashMap<>();

    private final List<IndexedFile> access = new ArrayList<>();
    private final SortedSet<String> databases = new TreeSet<>();
    private final SortedSet<Integer> shards = new TreeSet<>();
    private final SortedSet<String> passedOver = new TreeSet<>();
    private final SortedSet<String> misnamed = new TreeSet<>();

    /** @param onlyShard 0 for all shards */
    Layout(List<IndexedFile> files, int onlyShard) {
        files.stream()
                .collect(groupingBy(IndexedFile::folder, TreeMap::new, Collectors.toList()))
                .forEach((folder, inside) -> add(folder, inside, onlyShard));
    }

    /** Whether the file has rows of a table. */
    static boolean isOfRows(IndexedFile file) {
        Matcher path = FOLDER.matcher(file.folder());
        return path.matches() && path.group(3).equals("data") && !"system".equals(path.group(4));
    }

    SortedMap<ObjectId, SortedMap<Host, IndexedFile>> statements() {
        return statements;
    }

    SortedMap<Host, Map<String, List<IndexedFile>>> dataOf(TableName table) {
        return data.getOrDefault(table, Collections.emptySortedMap());
    }

    List<TableName> tablesWithMutations() {
        return statements.keySet().stream()
                .filter(ObjectId::isTable)
                .map(ObjectId::table)
                .filter(table ->
                        dataOf(table).values().stream().anyMatch(folders -> folders.containsKey(TableParts.MUTATIONS)))
                .toList();
    }

    /** A clause on the names that no server writes. Such a file may be a part or a mutation that another table now lacks. */
    Optional<String> fault() {
        List<TableName> undefined = data.keySet().stream()
                .filter(table -> !statements.containsKey(ObjectId.of(table)))
                .sorted()
                .toList();
        if (!undefined.isEmpty()) {
            return Optional.of("its index lists files of " + Amounts.some(undefined) + ", but no statement");
        }
        List<TableName> strays =
                tablesWithMutations().stream().filter(this::hasStrayMutations).toList();
        if (!strays.isEmpty()) {
            return Optional.of("its index lists mutations of " + Amounts.some(strays) + ", but no parts");
        }
        return misnamed.stream().findFirst().map(name -> "its index has the damaged name " + name);
    }

    List<IndexedFile> access() {
        return access;
    }

    /** Includes the databases of which the backup has only tables. */
    SortedSet<String> databases() {
        return databases;
    }

    /** Empty for a backup of one server. */
    SortedSet<Integer> shards() {
        return shards;
    }

    /** In a few words each, what the backup holds and Steward does not show. */
    SortedSet<String> passedOver() {
        return passedOver;
    }

    private void add(String folder, List<IndexedFile> files, int onlyShard) {
        Matcher path = FOLDER.matcher(folder);
        if (!path.matches()) {
            passOver("files of an unknown kind", files, USERS_FILE);
            return;
        }
        var host = new Host(
                Integer.parseInt(requireNonNullElse(path.group(1), "0")),
                Integer.parseInt(requireNonNullElse(path.group(2), "0")));
        if (host.shard > 0) {
            if (onlyShard > 0 && host.shard != onlyShard) {
                return;
            }
            shards.add(host.shard);
        }
        String database = Percent.decoded(requireNonNullElse(path.group(4), ""));
        String table = Percent.decoded(requireNonNullElse(path.group(5), ""));
        if (path.group(3).equals("metadata") && table.isEmpty()) {
            files.forEach(file -> addStatement(
                    database.isEmpty()
                            ? ObjectId.ofDatabase(nameOf(file))
                            : ObjectId.of(new TableName(database, nameOf(file))),
                    host,
                    file));
        } else if (path.group(3).equals("temporary_tables")) {
            passedOver.add("temporary tables");
        } else if (!path.group(3).equals("data") || table.isEmpty()) {
            passOver("files of an unknown kind", files, USERS_FILE);
        } else if (!SERVERS_OWN.contains(database)) {
            data.computeIfAbsent(new TableName(database, table), absent -> new TreeMap<>())
                    .computeIfAbsent(host, absent -> new TreeMap<>())
                    .computeIfAbsent(path.group(6).replaceFirst("/.*", ""), absent -> new ArrayList<>())
                    .addAll(files);
        } else if (ACCESS_TABLES.contains(table)) {
            access.addAll(files);
        } else if (GLOBALS.containsKey(table)) {
            files.forEach(file ->
                    addStatement(ObjectId.global(requireNonNull(GLOBALS.get(table)), nameOf(file)), host, file));
        } else {
            passOver("the rows of system." + table, files, GLOBAL_FILE);
        }
    }

    /** One flipped bit moves one file, so only a file that is alone in its folder can have lost its known name. */
    private void passOver(String what, List<IndexedFile> files, Pattern known) {
        passedOver.add(what);
        String name = files.get(0).name();
        if (files.size() == 1 && IndexNames.oneBitFrom(name).anyMatch(known.asMatchPredicate())) {
            misnamed.add(name);
        }
    }

    private boolean hasStrayMutations(TableName table) {
        return dataOf(table).values().stream()
                        .allMatch(folders -> Set.of("", TableParts.MUTATIONS).containsAll(folders.keySet()))
                && Stream.concat(
                                IndexNames.oneBitFrom(table.table()).map(name -> new TableName(table.database(), name)),
                                IndexNames.oneBitFrom(table.database()).map(name -> new TableName(name, table.table())))
                        .anyMatch(data::containsKey);
    }

    private void addStatement(ObjectId id, Host host, IndexedFile file) {
        if (!SERVERS_OWN.contains(id.database())) {
            statements.computeIfAbsent(id, absent -> new TreeMap<>()).put(host, file);
            if (!id.isGlobal()) {
                databases.add(id.database());
            }
        }
    }

    private static String nameOf(IndexedFile statement) {
        String leaf = statement.leaf();
        return Percent.decoded(leaf.endsWith(SQL) ? leaf.substring(0, leaf.length() - SQL.length()) : leaf);
    }
}
