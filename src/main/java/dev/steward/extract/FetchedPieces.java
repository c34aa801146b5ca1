package dev.steward.extract;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.PieceReader;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;

/** Pieces of one of Steward's backups, copied to the scratch engine's disk and still compressed. The engine reads them from there. */
record FetchedPieces(ScratchEngine scratch, Definition table) {
    private static final int AT_ONCE = 3;

    /** A file's name has the number of its partition. A column of the table that is named _file would hide that name. */
    static boolean canRead(List<SavedRows.Piece> pieces, List<String> savedColumns, Definition table) {
        return savedColumns.equals(Rows.storedColumns(table))
                && !savedColumns.contains("_file")
                && !savedColumns.contains("_partition_id")
                && !pieces.isEmpty()
                && pieces.stream()
                        .allMatch(piece -> !piece.partition().partition().isEmpty()
                                && piece.pending().isEmpty());
    }

    /** Returns the query that reads them. The job is advanced by their bytes. */
    Sql fetch(List<SavedRows.Piece> pieces, PieceReader reader, Job job) {
        Path folder = scratch.newFile();
        var files = new HashMap<Path, Slice>();
        var partitions = new ArrayList<String>();
        for (SavedRows.Piece piece : pieces) {
            partitions.add(piece.partition().partition());
            piece.files()
                    .forEach(
                            slice -> files.put(folder.resolve(partitions.size() + "." + files.size() + ".zst"), slice));
        }
        Parallel.forEach(files.entrySet(), AT_ONCE, job, file -> copy(file.getValue(), file.getKey(), reader, job));
        return Sql.of(
                "SELECT *, transform(toUInt32(splitByChar('.', _file)[1]), range(1, ?), [?], '') AS _partition_id FROM ?",
                partitions.size() + 1,
                Sql.join(", ", partitions),
                scratch.reading(folder.resolve("*.zst"), "Native", BareTable.columnsOf(table)));
    }

    private static void copy(Slice slice, Path file, PieceReader reader, Job job) {
        var meter = new PieceProgress(job, slice.bytes(), slice.rows());
        try (OutputStream out = LocalFiles.create(file)) {
            reader.copy(slice, out, meter.byBytes());
        } catch (IOException e) {
            throw new FileFailure("write", file, e);
        } catch (UncheckedIOException e) {
            throw new FileFailure("write", file, requireNonNull(e.getCause()));
        }
        meter.finish();
    }
}
