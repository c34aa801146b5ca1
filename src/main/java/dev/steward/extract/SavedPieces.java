package dev.steward.extract;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.steward.archive.Backup;
import dev.steward.archive.PieceReader;
import dev.steward.archive.SavedRows;
import dev.steward.archive.Slice;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.PendingMutation;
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
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** The pieces of one of Steward's backups. They are sent to the server without being unpacked. */
record SavedPieces(
        Backup backup, TableEntry holder, SavedRows saved, PieceReader reader, ScratchEngine scratch, Semaphore free)
        implements RowSource {
    /** A server's block has at most about 65,000 rows, but a row may be large. */
    private static final long LARGEST_SAMPLE = 512_000_000;

    private static final int AT_ONCE = 3;

    /** An insert takes the slices of a piece until it has its share of the piece, within these sizes. */
    private static final long SMALLEST_INSERT = 8 << 20;

    private static final long LARGEST_INSERT = 1_000_000_000;

    SavedPieces(Backup backup, TableEntry holder, SavedRows saved, PieceReader reader, ScratchEngine scratch) {
        this(backup, holder, saved, reader, scratch, new Semaphore(AT_ONCE));
    }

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
        SavedRows.Piece piece = pieceOf(partition);

        var columns = new ArrayList<>(saved.columns());
        if (options.marksPending() && !piece.pending().isEmpty()) {
            columns.add(PendingMutation.COLUMN);
        }
        List<List<Slice>> inserts = insertsOf(piece);
        Parallel.forEach(IntStream.range(0, inserts.size()).boxed().toList(), AT_ONCE, target.job(), at -> {
            while (!free.tryAcquire()) {
                target.job().pause();
            }
            try {
                insert(inserts.get(at), into, columns, queryId + (at == 0 ? "" : "-" + at), options, target);
            } finally {
                free.release();
            }
        });
        return partition;
    }

    @Override
    public Optional<Sql> fetch(List<SavedPartition> chosen, Job job) {
        List<SavedRows.Piece> pieces = chosen.stream().map(this::pieceOf).toList();
        return FetchedPieces.canRead(pieces, saved.columns(), storage())
                ? Optional.of(new FetchedPieces(scratch, storage()).fetch(pieces, reader, job))
                : Optional.empty();
    }

    private SavedRows.Piece pieceOf(SavedPartition partition) {
        return saved.pieces().stream()
                .filter(candidate -> candidate.partition().equals(partition))
                .findFirst()
                .orElseThrow();
    }

    /** Rows that a merge would combine are in the same slice, so the inserts may run in any order. */
    private static List<List<Slice>> insertsOf(SavedRows.Piece piece) {
        long share = Math.max(
                SMALLEST_INSERT, Math.min(LARGEST_INSERT, piece.partition().bytes() / AT_ONCE));
        var inserts = new ArrayList<List<Slice>>();
        for (Slice slice : piece.files()) {
            if (inserts.isEmpty() || Slice.bytesIn(inserts.get(inserts.size() - 1)) >= share) {
                inserts.add(new ArrayList<>());
            }
            inserts.get(inserts.size() - 1).add(slice);
        }
        return inserts;
    }

    /** Files of zstd-compressed {@code Native} that are sent one after another are again such a file. */
    private void insert(
            List<Slice> slices,
            TableName into,
            List<String> columns,
            String queryId,
            LoadOptions options,
            Session target) {
        var meter = new PieceProgress(target.job(), Slice.bytesIn(slices), Slice.rowsIn(slices));
        Content rows = out -> {
            Job reading = meter.byBytes();
            slices.forEach(slice -> reader.copy(slice, out, reading));
        };
        Sql statement = options.kept().statement(into, columns, this::storage);
        Function<Content, Long> inserting =
                bytes -> LosslessSettings.writing(target).copyIn(statement, queryId, bytes::writeTo);
        long written;
        try {
            written = options.spooled()
                    ? Spool.through(rows, spool -> inserting.apply(out -> spool.writeTo(alive(out, target.job()))))
                    : inserting.apply(rows);
        } catch (ServerFailure failure) {
            // A server that cannot make sense of damaged bytes may hang up before the digest is known.
            slices.forEach(slice -> reader.copy(
                    slice, OutputStream.nullOutputStream(), target.job().subJob(progress -> {})));
            throw failure;
        }
        options.kept().record(into, Slice.rowsIn(slices), written);
        meter.finish();
    }

    /** Reads only the first blocks of as many pieces as it needs. */
    @Override
    public Sql sample(int rows, Job job) {
        scratch.prepare(LARGEST_SAMPLE, "The preview", job);
        Path file = scratch.newFile();
        try (OutputStream out = LocalFiles.create(file)) {
            long copied = 0;
            for (Iterator<Slice> files = saved.files().iterator(); copied < rows && files.hasNext(); ) {
                try (var plain = new ZstdInputStreamNoFinalizer(reader.peek(files.next()))) {
                    copied += NativeBlocks.copy(plain, out, rows - copied, LARGEST_SAMPLE);
                }
            }
        } catch (IOException e) {
            throw new Failure(
                    "The rows of " + saved.table() + " cannot be read.",
                    "Verify the backup, and check the space on this machine.",
                    String.valueOf(e.getMessage()));
        }
        return scratch.reading(file, "Native", BareTable.columnsOf(storage()));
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
