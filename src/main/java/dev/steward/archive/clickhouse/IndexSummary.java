package dev.steward.archive.clickhouse;

import static java.util.Objects.requireNonNull;

import dev.steward.job.Job;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a list of backups needs of an index. It also keeps the files, if the backup is being opened. */
final class IndexSummary implements IndexReader.Visitor {
    /** A list reads no further than this in an index, and then shows no size. */
    private static final int MOST_LISTED_FILES = 20_000;

    private final boolean opening;
    private final Job job;
    private final List<IndexedFile> files = new ArrayList<>();
    private @Nullable IndexHeader header;
    private long count;
    private long storedBytes;
    private boolean hasRows;

    IndexSummary(boolean opening, Job job) {
        this.opening = opening;
        this.job = job;
    }

    @Override
    public boolean header(IndexHeader read) {
        header = read;
        return true;
    }

    @Override
    public boolean file(IndexedFile file) {
        job.throwIfCancelled();
        hasRows = hasRows || Layout.isOfRows(file);
        storedBytes += file.storedSize();
        count++;
        if (opening) {
            files.add(file);
        }
        return opening || !hasRows || count <= MOST_LISTED_FILES;
    }

    IndexHeader header() {
        return requireNonNull(header);
    }

    List<IndexedFile> files() {
        return files;
    }

    /** Equal files count each time. It is 0 for a long index. */
    long storedBytes() {
        return count > MOST_LISTED_FILES ? 0 : storedBytes;
    }

    /** An index does not tell empty tables from tables whose rows were left out, so without any rows it counts as definitions only. */
    boolean isSchemaOnly() {
        return header != null && !hasRows;
    }

    boolean isIncrement() {
        return header != null && header.hasBase();
    }

    /** The index has the server's local time. It is read as UTC, but no backup began after its file was written. */
    @Nullable
    Instant timeGiven(Optional<Instant> written) {
        return Stream.concat(
                        Stream.ofNullable(header).map(known -> known.timestamp().toInstant(ZoneOffset.UTC)),
                        written.stream().map(time -> time.truncatedTo(ChronoUnit.SECONDS)))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }
}
