package dev.steward.ingest.health;

import dev.steward.ingest.table.CdcTable;
import dev.steward.journal.Note;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a scan found in one table.
 *
 * @param sampling the scan counted one key in this many; 1 for an exact count
 * @param lag how long the newest row took from the source to the CDC tool
 * @param checkedAt by the server's clock
 * @param remarks notes about the scan itself
 */
public record Health(
        CdcTable table,
        List<PartitionCounts> partitions,
        long sampling,
        @Nullable Instant newest,
        @Nullable Duration lag,
        Instant checkedAt,
        List<Note> remarks) {

    /** The row counts of one partition. */
    public record PartitionCounts(String id, String label, RowCounts counts) {}

    public RowCounts total() {
        return partitions.stream().map(PartitionCounts::counts).reduce(RowCounts.NONE, RowCounts::plus);
    }

    public boolean isEstimate() {
        return sampling > 1;
    }

    /** Without a key, only the rows and their times are known. */
    public boolean hasKeys() {
        return !table.key().isEmpty();
    }

    /** An append table is meant to keep several rows for a key, so those do not count as duplicates. */
    public boolean hasDuplicates() {
        return table.isUpsert() && !table.isMeltanoTable() && total().duplicates() > 0;
    }

    public Optional<Duration> age() {
        return Optional.ofNullable(newest)
                .map(time -> time.isAfter(checkedAt) ? Duration.ZERO : Duration.between(time, checkedAt));
    }

    /** Formats a count. An estimate looks like "≈ 1,200". */
    public String formatted(ToLongFunction<RowCounts> count) {
        return hasKeys() ? (isEstimate() ? "≈ " : "") + Amounts.number(count.applyAsLong(total())) : "";
    }

    /**
     * For example "850 ms", "4.2 s" or "3 min". The text is empty if the CDC tool does not record the source's time.
     */
    public String lagInWords() {
        if (lag == null) {
            return "";
        }
        long millis = lag.toMillis();
        return millis < 1000
                ? millis + " ms"
                : millis < 10_000 ? millis / 1000 + "." + millis % 1000 / 100 + " s" : Times.span(lag);
    }

    /** Explains what the counts mean for queries on the table. Warnings come first. */
    public List<Note> notes() {
        RowCounts total = total();
        var notes = new ArrayList<Note>();
        if (table.isUpsert() && total.crossPartitionKeys() > 0) {
            notes.add(
                    Note.warning(
                            "Keys in several partitions: " + formatted(RowCounts::crossPartitionKeys)
                                    + ". No merge removes their older rows. FINAL hides them, except when do_not_merge_across_partitions_select_final is on, or when a query on ClickHouse before 26.3 filters by partition."));
        }
        if (table.isUpsert() && total.tombstones() > 0 && !table.finalHidesTombstones()) {
            notes.add(
                    Note.warning(
                            "FINAL still returns the tombstones, because the engine has no delete argument. A view of current rows leaves them out."));
        }
        if (!table.isUpsert() && total.duplicates() > 0) {
            notes.add(
                    Note.info(
                            "An append table keeps every version of a key, and every change that was delivered twice. No merge removes them."));
        }
        if (isEstimate()) {
            notes.add(Note.info("This is an estimate from one key in " + Amounts.number(sampling)
                    + ". It can miss rare duplicates."));
        }
        return Stream.of(table.notes(), notes, remarks)
                .flatMap(List::stream)
                .sorted(Comparator.comparing(note -> !note.isWarning()))
                .toList();
    }
}
