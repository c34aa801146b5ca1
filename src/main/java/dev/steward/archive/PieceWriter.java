package dev.steward.archive;

import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Writes the rows of a backup, one piece for each partition, from any thread. A resumed backup reuses the pieces that were finished. */
public interface PieceWriter {
    /** Sends a piece's bytes, and returns what they hold. */
    @FunctionalInterface
    interface Source {
        SavedPartition writeTo(OutputStream out) throws IOException;
    }

    /** Saves the request that would resume this backup. {@link Repository#requestOf} reads it back. */
    void begin(Record request);

    /** The piece that an earlier run finished, if there is one. Identities are equal only where the same rows would be read. */
    Optional<SavedRows.Piece> reuse(String identity);

    /** If it is spooled, the whole piece goes to a temporary file before the storage gets any of it. */
    SavedRows.Piece write(
            TableName table,
            String partition,
            String identity,
            List<PendingMutation> pending,
            Instant now,
            boolean spooled,
            Source source);

    /** No later run may reuse this piece. It may be written again. */
    void withdraw(String identity);

    /** Call it once, after {@link #begin}. An incremental backup may share the slices of the base, which must have the same key. */
    SliceWriter slices(Optional<Backup> base);

    /** Whether a resumed backup would have any piece to reuse. */
    boolean hasAny();
}
