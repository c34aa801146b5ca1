package dev.steward.archive;

import java.util.List;

/** The form in which a backup holds one table's rows. */
public sealed interface TableData {
    /** The backup does not hold the rows, which does not mean that the table was empty. The reason is a sentence. */
    record NoRows(String reason) implements TableData {
        public static final NoRows NOT_A_TABLE = new NoRows("It keeps no rows of its own.");
        public static final NoRows SCHEMA_ONLY = new NoRows("This backup holds only definitions.");
    }

    /** Rows that a server can insert as they are stored. An empty table has no pieces. */
    record NativePieces(SavedRows saved, PieceReader reader) implements TableData {
        @Override
        public List<SavedRows.Piece> pieces() {
            return saved.pieces();
        }
    }

    /** MergeTree parts, which only a ClickHouse engine can read. An empty table has no parts. */
    record DataParts(List<DataPart> parts) implements TableData {}

    default List<SavedRows.Piece> pieces() {
        return List.of();
    }

    default List<DataPart> parts() {
        return List.of();
    }
}
