package dev.steward.archive;

import java.util.List;

/**
 * The replica of a table from which a shard's rows were read. A Keeper path alone does not tell whether two shards have the same
 * table, because each shard may have a Keeper of its own.
 *
 * @param registered the names of all replicas that Keeper had for the table
 * @param shardNodes how many nodes the shard had
 */
public record SavedReplica(String name, List<String> registered, int shardNodes) {
    /** For two shards with the same Keeper path. True if they cannot be replicas of each other. */
    public boolean isApartFrom(SavedReplica other) {
        return name.equals(other.name) || !(registered.contains(other.name) || other.registered.contains(name));
    }

    /** Separate Keepers may know the same names, so the table must also have more replicas than one shard has nodes. */
    public boolean isReplicaOf(SavedReplica other) {
        return !name.equals(other.name) && reaches(other) && other.reaches(this);
    }

    private boolean reaches(SavedReplica other) {
        return registered.contains(other.name) && registered.size() > shardNodes;
    }
}
