package dev.steward.archive;

import dev.steward.job.Job;
import java.io.InputStream;
import java.io.OutputStream;

/** Reads the pieces of a backup, decrypted but still compressed. */
public interface PieceReader {
    /** Writes the piece and checks it. Damage may show only after the last byte was written. Advances the job by the bytes read. */
    void copy(SavedRows.Piece piece, OutputStream out, Job job);

    /** Opens the piece without checking it, for a caller that reads only its beginning. */
    InputStream peek(SavedRows.Piece piece);
}
