package dev.steward.archive.altinity;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.steward.sql.TableName;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file that describes one table, view or dictionary. The maps of parts, archives and sizes are keyed by the name of the disk.
 *
 * @param brokenParts parts that the tool left out, although the backup succeeded
 * @param files the names of the archives; empty where the parts are folders
 * @param totalBytes the table's size on the server
 * @param hashOfAllFiles by the name of the part; recorded from version 2.7.0 on
 * @param checksums by the name of the part; recorded by some earlier versions
 */
record TableJson(
        String database,
        String table,
        String query,

        @JsonSetter(nulls = Nulls.AS_EMPTY, contentNulls = Nulls.SKIP)
        Map<String, List<Part>> parts,

        Map<String, List<Part>> brokenParts,
        Map<String, List<String>> files,
        Map<String, Long> size,
        long totalBytes,
        boolean metadataOnly,
        List<Mutation> mutations,
        Map<String, String> hashOfAllFiles,
        Map<String, BigInteger> checksums) {

    /**
     * @param required whether the part is stored in the base, and not in this backup
     * @param rebalancedDisk the disk on which a download has put the part, if that is another disk
     * @param size the sum of its files; 0 if it is not recorded
     */
    record Part(String name, boolean required, String rebalancedDisk, long size) {}

    record Mutation(String mutationId, String command) {}

    TableName name() {
        return new TableName(database, table);
    }

    /** Whether both backups record a hash of the part, and the hashes differ. */
    boolean disagreesOn(String part, TableJson other) {
        return differ(hashOfAllFiles.get(part), other.hashOfAllFiles.get(part))
                || differ(checksums.get(part), other.checksums.get(part));
    }

    /** The statement is left out because it may hold credentials. */
    @Override
    public String toString() {
        return name().toString();
    }

    private static boolean differ(@Nullable Object one, @Nullable Object other) {
        return one != null && other != null && !one.equals(other);
    }
}
