package dev.steward.archive;

import dev.steward.rows.PendingMutation;
import dev.steward.rows.SavedPartition;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * What Steward recorded about one table's rows. The rows of an inner table are recorded under its materialized view.
 *
 * @param columns the columns that the pieces hold
 * @param hashed the columns that the fingerprints cover
 * @param whyNone why the rows were not saved; empty if they were saved, also for an empty table
 * @param warning why the table may have had more rows than were saved; usually empty
 */
public record SavedRows(
        TableName table,
        List<String> columns,
        List<String> hashed,
        List<Piece> pieces,
        String whyNone,
        String warning) {
    /** A warning with these words means that rows are missing for certain. Backups store the words, so they must never change. */
    public static final String PARTIAL = "a row policy hides some";

    /** The same, for a replica that was behind. */
    public static final String BEHIND = "the backup may lack the latest rows";

    /** The same, for the rows of all shards together. The numbers of the missing shards follow. */
    public static final String LACKS_SHARD = "the backup lacks the rows of shard ";

    /** The reason for rows that the user left out. Backups store these words too. */
    public static final String NOT_CHOSEN = "They were not chosen.";

    /**
     * The rows of one partition, as they were at one moment.
     *
     * @param files one slice with all rows, or several. Rows that a merge would combine are in the same slice.
     * @param origin equal for a live partition only if its data parts prove that it has these rows; otherwise empty
     */
    public record Piece(
            SavedPartition partition,
            List<PendingMutation> pending,
            List<Slice> files,
            Instant readAt,
            String origin) {}

    public static SavedRows none(TableName table, String why) {
        return new SavedRows(table, List.of(), List.of(), List.of(), why, "");
    }

    public boolean areSaved() {
        return whyNone.isEmpty();
    }

    public boolean areKnownToBePartial() {
        return Stream.of(PARTIAL, BEHIND, LACKS_SHARD).anyMatch(warning::contains);
    }

    /** Equal counts prove nothing, so it is false for rows without a fingerprint. */
    public boolean areSameAs(SavedRows other) {
        return areSaved()
                && other.areSaved()
                && hashed.equals(other.hashed)
                && slices().stream().allMatch(partition -> partition.fingerprint() != null)
                && fingerprints().equals(other.fingerprints());
    }

    public SavedRows warnedOf(String sentence) {
        return areSaved()
                ? new SavedRows(table, columns, hashed, pieces, whyNone, (warning + " " + sentence).strip())
                : this;
    }

    public List<PendingMutation> pending() {
        return PendingMutation.together(pieces.stream().flatMap(piece -> piece.pending().stream()));
    }

    public List<Slice> files() {
        return pieces.stream().flatMap(piece -> piece.files().stream()).toList();
    }

    public List<SavedPartition> slices() {
        return pieces.stream().map(Piece::partition).toList();
    }

    private List<String> fingerprints() {
        return slices().stream()
                .map(saved -> saved.partition() + " " + saved.rows() + " " + saved.fingerprint())
                .sorted()
                .toList();
    }
}
