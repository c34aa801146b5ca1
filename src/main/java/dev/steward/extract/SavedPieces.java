package dev.steward.extract;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.steward.archive.Backup;
import dev.steward.archive.PieceReader;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.RowCheck;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.Spool;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.output.ProxyOutputStream;

/** The pieces of one of Steward's backups. They are sent to the server without being unpacked. */
record SavedPieces(Backup backup, TableEntry holder, SavedRows saved, PieceReader reader, ScratchEngine scratch)
        implements RowSource {
    /** A server's block has at most about 65,000 rows, but a row may be large. */
    private static final long LARGEST_SAMPLE = 512_000_000;

    @Override
    public Definition storage() {
        return backup.definitionOf(holder.name());
    }

    @Override
    public List<SavedPartition> slices() {
        return saved.slices();
    }

    @Override
    public List<String> hashed() {
        return saved.hashed();
    }

    @Override
    public List<PendingMutation> pending(List<SavedPartition> chosen) {
        Set<SavedPartition> wanted = Set.copyOf(chosen);
        return PendingMutation.together(saved.pieces().stream()
                .filter(piece -> wanted.contains(piece.partition()))
                .flatMap(piece -> piece.pending().stream()));
    }

    @Override
    public SavedPartition load(
            SavedPartition partition, TableName into, String queryId, LoadOptions options, Session target) {
        SavedRows.Piece piece = saved.pieces().stream()
                .filter(candidate -> candidate.partition().equals(partition))
                .findFirst()
                .orElseThrow();
        var meter = new PieceProgress(target.job(), partition.bytes(), partition.rows());
        List<String> columns = Stream.concat(
                        saved.columns().stream(),
                        Stream.of(PendingMutation.COLUMN)
                                .filter(any -> options.marksPending()
                                        && !piece.pending().isEmpty()))
                .toList();
        Content rows = out -> reader.copy(piece, out, meter.byBytes());
        Function<Content, Long> inserting =
                bytes -> LosslessSettings.writing(target).copyIn(into, columns, queryId, bytes::writeTo);
        long written;
        try {
            written = options.spooled()
                    ? Spool.through(rows, spool -> inserting.apply(out -> spool.writeTo(alive(out, target.job()))))
                    : inserting.apply(rows);
        } catch (ServerFailure failure) {
            // A server that cannot make sense of damaged bytes may hang up before the digest is known.
            reader.copy(piece, OutputStream.nullOutputStream(), target.job().subJob(progress -> {}));
            throw failure;
        }
        RowCheck.requireWritten(into, partition.rows(), written);
        meter.finish();
        return partition;
    }

    /** Reads only the first blocks of as many pieces as it needs. */
    @Override
    public Sql sample(int rows, Job job) {
        scratch.prepare(LARGEST_SAMPLE, "The preview", job);
        Path file = scratch.newFile();
        try (OutputStream out = LocalFiles.create(file)) {
            long copied = 0;
            for (Iterator<SavedRows.Piece> pieces = saved.pieces().iterator(); copied < rows && pieces.hasNext(); ) {
                try (var plain = new ZstdInputStreamNoFinalizer(reader.peek(pieces.next()))) {
                    copied += NativeBlocks.copy(plain, out, rows - copied, LARGEST_SAMPLE);
                }
            }
        } catch (IOException e) {
            throw new Failure(
                    "The rows of " + saved.table() + " cannot be read.",
                    "Verify the backup, and check the space on this machine.",
                    String.valueOf(e.getMessage()));
        }
        return Sql.of("file(?, Native, ?)", file.toString(), BareTable.columnsOf(storage()));
    }

    /** Reports progress, because a stream that reports nothing for long is treated as stalled. */
    private static OutputStream alive(OutputStream out, Job job) {
        return new ProxyOutputStream(out) {
            @Override
            protected void afterWrite(int bytes) {
                job.advance(0);
            }
        };
    }
}
