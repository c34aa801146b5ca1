package dev.steward.clickhouse;

import static java.util.stream.Collectors.groupingBy;

import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The clusters that a node knows, and its own place in them.
 *
 * @param visible false if the user may not read {@code system.clusters}
 * @param macros none if the user may not read them
 */
public record Topology(boolean visible, List<Cluster> clusters, Map<String, String> macros) {
    private static final Pattern MACRO = Pattern.compile("\\{([^{}]+)}");

    private record Line(String cluster, int shard, long weight, Cluster.Replica replica) {
        static Line of(Row row) {
            return new Line(
                    row.string("cluster"),
                    (int) row.number("shard_num"),
                    row.number("shard_weight"),
                    new Cluster.Replica(
                            (int) row.number("replica_num"),
                            row.string("host_name"),
                            (int) row.number("port"),
                            row.number("is_local") != 0,
                            row.string("default_database")));
        }
    }

    static Topology read(Session session) {
        Optional<List<Line>> lines = ServerFailure.unlessDenied(() -> session.list(Sql.of("""
                SELECT cluster, shard_num, shard_weight, replica_num, host_name, port, is_local, default_database
                FROM system.clusters ORDER BY cluster, shard_num, replica_num"""), Line::of));
        var clusters = new ArrayList<Cluster>();
        lines.orElse(List.of()).stream()
                .collect(groupingBy(Line::cluster, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, own) -> clusters.add(new Cluster(name, shardsOf(own))));
        Sql query = Sql.of("SELECT macro, substitution FROM system.macros");
        Optional<Map<String, String>> macros = ServerFailure.unlessDenied(
                () -> session.map(query, row -> row.string("macro"), row -> row.string("substitution")));
        return new Topology(lines.isPresent(), clusters, macros.orElse(Map.of()));
    }

    /** The clusters that this node belongs to. */
    public List<Cluster> own() {
        return clusters.stream()
                .filter(cluster -> cluster.shards().stream().anyMatch(Cluster.Shard::isLocal))
                .toList();
    }

    /** Empty unless this node belongs to the cluster. */
    public Optional<Cluster> own(String name) {
        return own().stream().filter(cluster -> cluster.name().equals(name)).findFirst();
    }

    /** Fails unless this node belongs to the cluster. */
    public Cluster require(String name) {
        if (!visible) {
            throw new Refusal(
                    "This user may not see the servers of cluster " + name + ".",
                    "Ask an administrator for: GRANT SELECT ON system.clusters");
        }
        List<String> names = own().stream().map(Cluster::name).toList();
        String advice =
                names.isEmpty() ? "It belongs to no cluster at all." : "It belongs to " + Amounts.some(names) + ".";
        return own(name).orElseThrow(() -> new Failure("This server is in no cluster named " + name + ".", advice));
    }

    public ShardPosition position() {
        return position(List.of());
    }

    /** With the macros that these Keeper paths use. */
    public ShardPosition position(List<String> paths) {
        var shards = new TreeMap<String, Integer>();
        for (Cluster cluster : clusters) {
            cluster.localShard()
                    .filter(any -> cluster.isSharded())
                    .ifPresent(own -> shards.put(cluster.name(), own.number()));
        }
        var used = new TreeMap<>(macros);
        used.keySet()
                .removeIf(name ->
                        !name.equals("shard") && paths.stream().noneMatch(path -> path.contains("{" + name + "}")));
        return new ShardPosition(shards, used);
    }

    /** The nodes that run a statement which has the clause, or is about a table of a Replicated database. Such a database sends it to all its shards by itself. */
    public Reach reach(OnCluster clause, String database, String databaseEngine) {
        boolean byDatabase = databaseEngine.equals("Replicated");

        String name = byDatabase ? database : clause.name();
        String words = (byDatabase ? "the Replicated database " : "cluster ") + name;
        return clusters.stream()
                .filter(cluster -> cluster.name().equals(name))
                .findFirst()
                .map(cluster -> new Reach(
                        name,
                        words,
                        cluster.isSharded(),
                        cluster.replicas().size(),
                        cluster.localShard().map(own -> own.replicas().size()).orElse(1)))
                // A database that has yet to be created is taken to spread as far as any cluster does.
                .orElseGet(
                        () -> new Reach(name, words, !visible || position().isKnown(), Reach.UNKNOWN, Reach.UNKNOWN));
    }

    /** Replaces this node's macros in a Keeper path or a cluster's name. A macro that it lacks stays as it is. */
    public String expand(String text) {
        return expand(text, macros);
    }

    public static String expand(String text, Map<String, String> macros) {
        return MACRO.matcher(text)
                .replaceAll(macro -> Matcher.quoteReplacement(macros.getOrDefault(macro.group(1), macro.group())));
    }

    private static List<Cluster.Shard> shardsOf(List<Line> lines) {
        return lines.stream().collect(groupingBy(Line::shard, TreeMap::new, Collectors.toList())).values().stream()
                .map(Topology::shardOf)
                .toList();
    }

    private static Cluster.Shard shardOf(List<Line> lines) {
        Line first = lines.get(0);
        return new Cluster.Shard(
                first.shard, first.weight, lines.stream().map(Line::replica).toList());
    }
}
