package dev.steward.clickhouse;

import dev.steward.profile.ConnectionSettings;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A cluster as one of its nodes lists it in {@code system.clusters}. Its shards are in the order of their numbers. */
public record Cluster(String name, List<Shard> shards) {
    /** The weight is the shard's share of the rows that a Distributed table spreads. */
    public record Shard(int number, long weight, List<Replica> replicas) {
        String nameOf(Replica replica) {
            return "shard " + number + (replicas.size() > 1 ? ", replica " + replica.number : "");
        }

        public boolean isLocal() {
            return replicas.stream().anyMatch(Replica::local);
        }
    }

    /**
     * One node of a shard, as the other nodes reach it.
     *
     * @param port of the native protocol, which Steward does not use
     * @param database usually empty. It is set where one server holds several shards, each in a database of its own.
     */
    public record Replica(int number, String host, int port, boolean local, String database) {
        boolean isOnLoopback() {
            return host.matches("localhost|127\\.0\\.0\\.1|::1");
        }

        /** A node may call itself localhost. */
        private boolean isListedAs(Replica other) {
            return port == other.port
                    && (host.equals(other.host) || (local && isOnLoopback()) || (other.local && other.isOnLoopback()));
        }

        @Override
        public String toString() {
            return ConnectionSettings.address(host, port);
        }
    }

    /** Empty unless this node is in exactly one shard. */
    public Optional<Shard> localShard() {
        List<Shard> own = shards.stream().filter(Shard::isLocal).toList();
        return own.size() == 1 ? Optional.of(own.get(0)) : Optional.empty();
    }

    public List<Replica> replicas() {
        return shards.stream().flatMap(shard -> shard.replicas.stream()).toList();
    }

    public boolean isSharded() {
        return shards.size() > 1;
    }

    public List<Long> weights() {
        return shards.stream().map(Shard::weight).toList();
    }

    /** Whether another node lists the same servers. */
    boolean isListedAs(Cluster other) {
        List<Replica> own = replicas();
        List<Replica> theirs = other.replicas();
        return shards.size() == other.shards.size()
                && own.size() == theirs.size()
                && IntStream.range(0, own.size()).allMatch(at -> own.get(at).isListedAs(theirs.get(at)));
    }
}
