package dev.steward.repair;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.rows.Partition;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The rows that a live table is compared with. */
interface EarlierRows {
    /** For example "backup monday". */
    String origin();

    Definition definition();

    /** The IDs of the partitions that need not be read, because nothing differs in them. */
    Set<String> unchangedIn(ComparedTable table, List<Partition> live, Session server);

    /**
     * Copies all other partitions into a new table of the scratch engine, under their earlier column names.
     *
     * @return what the user must know or accept about these rows
     */
    List<Note> loadInto(TableName table, Set<String> unchanged, Session local);

    /** Rows that the scratch engine reads from files, in no order. The query has their stored columns and their {@code _partition_id}. */
    record Fetched(Sql query, long rows, List<Note> notes) {}

    /** Fetches the same partitions as {@link #loadInto}, which is quicker. Empty if they can only be loaded. */
    default Optional<Fetched> fetch(Set<String> unchanged, Session server) {
        return Optional.empty();
    }

    /** What is known to have happened to the live partitions since. */
    PartitionHistory historyOf(ComparedTable table, List<Partition> live, Session server);

    /** By ID, the values of the partition key, as far as they are known. */
    default Map<String, String> labels() {
        return Map.of();
    }
}
