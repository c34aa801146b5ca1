package dev.steward.ingest.remedy;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Note;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.Optional;

/** The free bytes on the emptiest of the disks that hold a table's parts. */
record FreeSpace(long free) {

    /** The server starts a merge only if the free space is this many times the size of the merge. */
    private static final int MARGIN = 2;

    /** For object storage, a server reports at least this much free space. */
    private static final long OBJECT_STORAGE_SPACE = 1L << 60;

    /** Returns empty if the user may not read the system tables. */
    static Optional<FreeSpace> of(CdcTable table, Session session) {
        Sql query = Sql.of(
                """
                SELECT toInt64(least(unreserved_space, ?)) AS free FROM system.disks
                WHERE name IN (SELECT disk_name FROM system.parts WHERE database = ? AND table = ? AND active) ORDER BY free DESC""", OBJECT_STORAGE_SPACE, table.name().database(), table.name().table());
        return ServerFailure.unlessDenied(() -> session.first(query, row -> new FreeSpace(row.number("free"))))
                .flatMap(room -> room);
    }

    void require(long bytes) {
        if (free < MARGIN * bytes) {
            throw new Refusal(
                    "Merging a partition of " + Amounts.bytes(bytes) + " takes " + Amounts.bytes(MARGIN * bytes)
                            + " of free disk, and the server has " + Amounts.bytes(free) + ".",
                    "Free some space, or merge only the smaller partitions.");
        }
    }

    Note noteOn(long total, long largest) {
        require(largest);
        String words = "The merge rewrites " + Amounts.bytes(total)
                + (free >= OBJECT_STORAGE_SPACE
                        ? " on object storage."
                        : ", and " + Amounts.bytes(free) + " of disk is free.");
        return free < total + MARGIN * largest
                ? Note.warning(
                        words
                                + " The old parts stay on disk for some minutes, so there may be no room to merge the later partitions.")
                : Note.info(words);
    }
}
