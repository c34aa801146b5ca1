package dev.steward.clickhouse;

import static java.util.stream.Collectors.joining;

import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.profile.ConnectionSettings;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens a connection to each node of a cluster that is needed, and makes sure that the node which answers is the one that was meant. */
public final class ClusterNodes {
    private final ClusterChoice choice;
    private final Cluster cluster;
    private final Session session;
    private final Map<String, Integer> shardsByServer = new HashMap<>();
    private @Nullable Map<List<Integer>, Integer> ports;

    /** The session is pinned to the node that the user has connected to. */
    public ClusterNodes(ClusterChoice choice, Session session) {
        this.choice = choice;
        this.session = session;
        if (session.server().isCloud()) {
            throw new Refusal(
                    "The nodes of a ClickHouse Cloud service share all their tables.",
                    "Leave the cluster out. Any node then stands for the whole service.");
        }
        cluster = session.topology().require(choice.name());
        if (cluster.replicas().stream().filter(Cluster.Replica::local).count() > 1
                || cluster.replicas().stream()
                        .anyMatch(replica -> !replica.database().isEmpty())) {
            throw new Refusal(
                    "In cluster " + cluster.name()
                            + ", a server is listed more than once or has a default database. Steward cannot tell which of its tables belong to which shard.",
                    "Work with each server by itself.");
        }
        int shards = cluster.shards().size();
        for (int number : choice.addresses().keySet()) {
            if (number > shards) {
                throw new BadInput(
                        "Cluster " + cluster.name() + " has no shard " + number + ".",
                        "It has " + Amounts.count(shards, "shard") + ".");
            }
        }
    }

    public Cluster cluster() {
        return cluster;
    }

    /**
     * The first replica that is healthy, or else the first that answers. Addresses that the user has given are the only ones tried.
     *
     * @throws Refusal if an address that the user has given leads to another node
     */
    public ClusterNode oneOf(Cluster.Shard shard, Predicate<ClusterNode> isHealthy) {
        List<Supplier<ClusterNode>> candidates = !given(shard).isEmpty()
                ? given(shard)
                : shard.replicas().stream()
                        .sorted(Comparator.comparing(replica -> !replica.local()))
                        .<Supplier<ClusterNode>>map(replica -> () -> derived(shard, replica))
                        .toList();
        var answering = new ArrayList<ClusterNode>();
        var failures = new ArrayList<Failure>();
        for (Supplier<ClusterNode> candidate : candidates) {
            try {
                ClusterNode node = candidate.get();
                if (candidates.size() == 1 || isHealthy.test(node)) {
                    return node;
                }
                answering.add(node);
            } catch (Cancelled | Refusal stop) {
                throw stop;
            } catch (Failure failure) {
                failures.add(failure);
            }
        }
        if (answering.isEmpty()) {
            String why = failures.stream().map(Failure::problem).collect(joining(" "));
            throw new Failure("Shard " + shard.number() + " cannot be reached. " + why, addressWanted(shard.number()));
        }
        return answering.get(0);
    }

    /** Every replica of every shard, in order. It refuses unless all answer. */
    public List<ClusterNode> all() {
        var nodes = new ArrayList<ClusterNode>();
        for (Cluster.Shard shard : cluster.shards()) {
            nodes.addAll(
                    replicasOf(shard, failure -> everyNodeNeeded(shard, failure).raise()));
        }
        return nodes;
    }

    /** Those replicas of the shard that answer. */
    public List<ClusterNode> answeringOf(Cluster.Shard shard) {
        return replicasOf(shard, failure -> {});
    }

    private List<ClusterNode> replicasOf(Cluster.Shard shard, Consumer<Failure> unreachable) {
        var replicas = new TreeMap<Integer, ClusterNode>();
        Consumer<Supplier<ClusterNode>> reach = candidate -> {
            try {
                ClusterNode node = candidate.get();
                replicas.put(node.replica(), node);
            } catch (Cancelled | Refusal stop) {
                throw stop;
            } catch (Failure failure) {
                unreachable.accept(failure);
            }
        };
        given(shard).forEach(reach);
        for (Cluster.Replica replica : shard.replicas()) {
            if (!replicas.containsKey(replica.number())) {
                reach.accept(() -> derived(shard, replica));
            }
        }
        return List.copyOf(replicas.values());
    }

    private static Refusal everyNodeNeeded(Cluster.Shard shard, Failure failure) {
        String problem = "A node of shard " + shard.number() + " cannot be reached, and every node is needed. ";
        String advice =
                "If it is down, connect to a running replica of each shard in turn, and work on that shard alone.";
        return new Refusal(
                problem + failure.problem(), addressWanted(shard.number()).and(Remedy.of(advice)));
    }

    private List<Supplier<ClusterNode>> given(Cluster.Shard shard) {
        return choice.addresses().getOrDefault(shard.number(), List.of()).stream()
                .<Supplier<ClusterNode>>map(address -> () -> identified(shard, open(address))
                        .orElseThrow(() -> new Refusal(notOf(shard, address), addressWanted(shard.number()))))
                .toList();
    }

    /** The cluster lists the host, but only the port of the native protocol. */
    private ClusterNode derived(Cluster.Shard shard, Cluster.Replica replica) {
        ConnectionSettings own = session.server().settings();
        NodeAddress address = replica.local()
                ? NodeAddress.of(own)
                : new NodeAddress(
                        replica.isOnLoopback() ? own.host() : replica.host(),
                        ports().getOrDefault(List.of(shard.number(), replica.number()), own.port()),
                        own.secure());
        return identified(shard, replica.local() ? session : open(address))
                .filter(node -> node.replica() == replica.number())
                .orElseThrow(
                        () -> new Failure("The cluster lists it as " + replica + ". " + notOf(shard, address), ""));
    }

    private Session open(NodeAddress address) {
        session.job().describe("Connecting to " + address);
        return session.server().neighbour(address, session.job()).sessionOnSameNode(session.job());
    }

    private Optional<ClusterNode> identified(Cluster.Shard shard, Session other) {
        return other.topology().own(cluster.name()).stream()
                .filter(theirs -> theirs.isListedAs(cluster))
                .flatMap(theirs -> theirs.localShard().stream())
                .filter(own -> own.number() == shard.number()
                        && shardsByServer.computeIfAbsent(other.serverId(), first -> own.number()) == own.number())
                .flatMap(own -> own.replicas().stream().filter(Cluster.Replica::local))
                .findFirst()
                .map(replica -> new ClusterNode(shard.number(), replica.number(), shard.nameOf(replica), other));
    }

    /** Each node says on which port it serves HTTP. If they cannot be asked, all are taken to use the port of this connection. */
    private Map<List<Integer>, Integer> ports() {
        if (ports == null) {
            Sql query = Sql.of(
                    "SELECT * FROM clusterAllReplicas(?, view(SELECT shard_num, replica_num, getServerPort(?) AS http FROM system.clusters WHERE cluster = ? AND is_local))",
                    cluster.name(),
                    session.server().settings().secure() ? "https_port" : "http_port",
                    cluster.name());
            Session anyNodes = session.preferring(Map.of("skip_unavailable_shards", "1"));
            Function<Row, List<Integer>> place =
                    row -> List.of((int) row.number("shard_num"), (int) row.number("replica_num"));
            ports = ServerFailure.unlessRejected(() -> anyNodes.map(query, place, row -> (int) row.number("http")))
                    .orElse(Map.of());
        }
        return ports;
    }

    private String notOf(Cluster.Shard shard, NodeAddress address) {
        return "The server at " + address + " is not that node of shard " + shard.number() + " in cluster "
                + cluster.name() + ".";
    }

    public static Remedy addressWanted(int shard) {
        return Remedy.of(
                "If the node is running, give the address of its HTTP interface.",
                Action.SHARD_ADDRESS,
                String.valueOf(shard));
    }
}
