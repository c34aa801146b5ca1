package dev.steward.ingest.remedy;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Note;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.Optional;

/** The free bytes on the roomiest disk that holds parts of a table. */
record FreeSpace(long free) {

    /** The server starts a merge only with this many times its size free. */
    private static final int MARGIN = 2;

    /** What a server reports for object storage is beyond this. */
    private static final long BOUNDLESS = 1L << 60;

    /** Empty where the user may not look. */
    static Optional<FreeSpace> of(CdcTable table, Session session) {
        Sql query = Sql.of("""
                SELECT toInt64(least(unreserved_space, ?)) AS free FROM system.disks
                WHERE name IN (SELECT disk_name FROM system.parts WHERE database = ? AND table = ? AND active) ORDER BY free DESC""", BOUNDLESS, table.name().database(), table.name().table());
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
        String words = "It rewrites " + Amounts.bytes(total)
                + (free >= BOUNDLESS ? " on object storage." : ", and " + Amounts.bytes(free) + " of disk is free.");
        return free < total + MARGIN * largest
                ? Note.warning(words + " The old parts stay for some minutes, so the later partitions may not fit.")
                : Note.info(words);
    }
}
