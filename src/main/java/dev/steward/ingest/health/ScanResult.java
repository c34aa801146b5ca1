package dev.steward.ingest.health;

import dev.steward.clickhouse.Server;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.ingest.table.CdcTable;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.journal.Note;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A table with either the result of its scan or the reason that the scan failed. Both are null before the scan. */
public record ScanResult(
        CdcTable table, @Nullable Health health, @Nullable Failure failure) {

    /** Scans a few tables at a time. A table that fails does not stop the others. */
    public static List<ScanResult> ofAll(List<CdcTable> tables, Server server, ScanLimits limits, Job job) {
        job.begin(
                "Checking " + Amounts.count(tables.size(), "table"),
                tables.stream().mapToLong(table -> table.size().rows()).sum(),
                Progress.Unit.ROWS);
        var times = new ServerTimes();
        return Parallel.map(tables, ScanLimits.TABLES_AT_ONCE, job, table -> {
            long[] reported = {0, 0};
            Job own = job.subJob(progress -> {
                job.describe(progress.activity());
                job.advance(progress.done() - reported[0], progress.beside() - reported[1]);
                reported[0] = progress.done();
                reported[1] = progress.beside();
            });
            return of(table, new Scanner(server.session(own), limits, times));
        });
    }

    private static ScanResult of(CdcTable table, Scanner scanner) {
        try {
            return new ScanResult(table, scanner.scan(table), null);
        } catch (Cancelled cancelled) {
            throw cancelled;
        } catch (Failure failure) {
            return new ScanResult(table, null, failure);
        }
    }

    public Optional<Health> found() {
        return Optional.ofNullable(health);
    }

    public long rows() {
        return health == null ? table.size().rows() : health.total().rows();
    }

    /** Returns an empty string if the table has not been scanned successfully. */
    public String formatted(ToLongFunction<RowCounts> count) {
        return health == null ? "" : health.formatted(count);
    }

    public List<Note> notes() {
        return health != null ? health.notes() : failure != null ? List.of(Note.warning(failure)) : table.notes();
    }
}
