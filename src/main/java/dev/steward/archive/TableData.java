package dev.steward.archive;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;

import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The form in which a backup holds one table's rows. */
public sealed interface TableData {
    /**
     * The backup does not hold the rows, which does not mean that the table was empty.
     *
     * @param reason a sentence
     * @param unsaved whether the rows were meant to be saved, so that the user must accept a restore without them
     */
    record NoRows(String reason, boolean unsaved) implements TableData {
        public static final NoRows NOT_A_TABLE = new NoRows("It keeps no rows of its own.");
        public static final NoRows SCHEMA_ONLY = new NoRows("This backup holds only definitions.");

        public NoRows(String reason) {
            this(reason, false);
        }

        public static NoRows unsaved(String reason) {
            return new NoRows(reason, true);
        }
    }

    /** Rows that a server can insert as they are stored. An empty table has no pieces. */
    record NativePieces(SavedRows saved, PieceReader reader, int shards) implements TableData {
        public NativePieces(SavedRows saved, PieceReader reader) {
            this(saved, reader, 1);
        }

        @Override
        public List<SavedRows.Piece> pieces() {
            return saved.pieces();
        }
    }

    /**
     * Parts, which only a ClickHouse engine can read. An empty table has no parts.
     *
     * @param warnings sentences on what a user must know before restoring the rows; usually none
     * @param notes sentences on what the backup cannot tell about the rows; usually none
     * @param shards how many shards the parts come from
     */
    record DataParts(List<DataPart> parts, List<String> warnings, List<String> notes, int shards) implements TableData {
        public DataParts(List<DataPart> parts, List<String> warnings) {
            this(parts, warnings, List.of(), 1);
        }

        public DataParts(List<DataPart> parts) {
            this(parts, List.of());
        }

        /** A pending APPLY PATCHES shows that the table had patch parts. Returns a sentence if the backup has none of them. */
        public Optional<String> lackedUpdatesOf(TableName table) {
            boolean lacking = parts.stream().noneMatch(DataPart::isPatch)
                    && parts.stream()
                            .flatMap(part -> part.pending().stream())
                            .anyMatch(mutation -> mutation.command().startsWith("APPLY PATCHES"));
            String sentence = "The backup lacks lightweight updates of " + table
                    + " that were waiting to be applied. Some rows would have older values, and deleted rows may come back.";
            return lacking ? Optional.of(sentence) : Optional.empty();
        }

        /** One sentence for each reason why some of these parts cannot be read. */
        public static List<String> unreadableAmong(List<DataPart> parts, TableName table) {
            return parts.stream()
                    .filter(part -> !part.whyUnreadable().isEmpty())
                    .collect(groupingBy(
                            DataPart::whyUnreadable, TreeMap::new, mapping(DataPart::name, Collectors.toList())))
                    .entrySet()
                    .stream()
                    .map(same -> "These parts of " + table + " " + same.getKey() + ": " + Amounts.some(same.getValue())
                            + ".")
                    .toList();
        }
    }

    /** How many shards the rows come from. A table that is replicated to all shards counts as one. */
    default int shards() {
        return 1;
    }

    default List<SavedRows.Piece> pieces() {
        return List.of();
    }

    default List<DataPart> parts() {
        return List.of();
    }
}
