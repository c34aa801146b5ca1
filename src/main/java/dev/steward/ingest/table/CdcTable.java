package dev.steward.ingest.table;

import static java.util.stream.Collectors.toSet;

import dev.steward.journal.Note;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.text.LowerCaseWord;
import dev.steward.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table that gets a row for each change at its source.
 *
 * @param key the expressions of its sorting key; empty for {@code ORDER BY tuple()}
 * @param indexed how many of those expressions are in the primary index
 * @param columns the stored columns; empty if the user may not see them
 */
public record CdcTable(
        TableName name,
        String uuid,
        Engine engine,
        List<String> key,
        int indexed,
        String partitionKey,
        List<Column> columns,
        Size size) {

    public enum Mode implements LowerCaseWord {
        UPSERT,
        APPEND
    }

    /** The version and the delete column are the engine's arguments. Each is empty if the engine does not have it. */
    public record Engine(TableEngine.Family family, Mode mode, String version, String deleted, boolean hasTtl) {}

    /** The size according to the system tables. {@code scanned} is about how many bytes a scan reads. */
    public record Size(long rows, long bytes, long parts, long scanned) {}

    public Mode mode() {
        return engine.mode();
    }

    public boolean isUpsert() {
        return mode() == Mode.UPSERT;
    }

    public CdcTool tool() {
        return CdcTool.of(columns);
    }

    /**
     * The column that decides which row of a key is the newest. Without it, or with equal versions, the last inserted
     * row wins.
     */
    public Optional<Column> version() {
        return isUpsert() ? column(engine.version()) : tool().version(columns);
    }

    public Optional<Column> deleteColumn() {
        return column(engine.deleted()).or(() -> tool().deleteColumn(columns));
    }

    public boolean finalHidesTombstones() {
        return !engine.deleted().isEmpty();
    }

    /** An expression that is 1 for a tombstone and 0 for any other row. It is never NULL. */
    public Sql isDeleted() {
        return deleteColumn()
                .map(deleteColumn -> Sql.of("ifNull(?, 0)", marksDelete(deleteColumn)))
                .orElse(Sql.of("0"));
    }

    /** When the CDC tool handled a row, in milliseconds since the epoch. */
    public Optional<Sql> arrivedAt() {
        return tool().arrival(columns).flatMap(Column::epochMillis);
    }

    /** When the change was made at the source, in milliseconds since the epoch. */
    public Optional<Sql> changedAt() {
        return sourceTime().flatMap(Column::epochMillis);
    }

    public List<Sql> keySql() {
        return key.stream().map(expression -> new Sql(expression, expression)).toList();
    }

    public Optional<Column> column(String columnName) {
        return columns.stream()
                .filter(column -> column.name().equals(columnName))
                .findFirst();
    }

    /**
     * Meltano's state and lock tables normally have several rows for one key, so those are not reported as duplicates.
     */
    public boolean isMeltanoTable() {
        return key.equals(List.of("state_id"))
                && (column("completed_state").isPresent() || column("lock_id").isPresent());
    }

    /**
     * Finds a version column or a CDC tool's column in the sorting key. Such a key separates the versions of one source
     * row, or merges different source rows.
     */
    public Optional<Column> toolColumnInKey() {
        Set<String> names = namesIn(key).collect(toSet());
        return columns.stream()
                .filter(column -> names.contains(column.name()))
                .filter(column -> tool().adds(column) || version().equals(Optional.of(column)))
                // Streamkap derives this one from the source's key.
                .filter(column -> !column.name().equalsIgnoreCase("_streamkap_partition"))
                .findFirst();
    }

    /** The columns that can put the versions of one key into different partitions. */
    public List<Column> partitionColumnsOutsideKey() {
        Set<String> inKey = namesIn(key).collect(toSet());
        return namesIn(List.of(partitionKey))
                .distinct()
                .filter(column -> !inKey.contains(column))
                .map(this::column)
                .flatMap(Optional::stream)
                .toList();
    }

    /** For example "Streamkap · upsert". */
    public String origin() {
        return Words.listed(isMeltanoTable() ? "Meltano" : tool().title(), mode().word());
    }

    /** The notes that need no scan. */
    public List<Note> notes() {
        if (columns.isEmpty()) {
            return List.of(Note.warning(
                    "This user may not read the table. Ask an administrator to run: GRANT SELECT ON " + name));
        }
        var notes = new ArrayList<Note>();
        if (key.isEmpty()) {
            notes.add(
                    isUpsert()
                            ? Note.warning(
                                    "The table has ORDER BY tuple(): all rows share one key, so a merge keeps one row of each partition. Copy its rows into a table that is sorted by the source's key.")
                            : Note.info("The table has ORDER BY tuple(), so there is no key to count."));
        } else if (version().isEmpty()) {
            notes.add(
                    Note.warning(
                            "The table has no version column: the row inserted last wins, even if it is an old change that was delivered again."));
        }
        String meaning =
                ", so it is not the source's key. Keys, duplicates and tombstones are counted by the sorting key, and say little about the source's rows.";
        toolColumnInKey()
                .ifPresent(column -> notes.add(Note.warning("The sorting key includes " + column.name() + meaning)));
        if (isMeltanoTable()) {
            notes.add(Note.info(
                    "This is Meltano's table. Meltano expects older rows in it, so you need not remove them."));
        }
        if (size.rows() == 0) {
            notes.add(Note.info("The table is empty."));
        }
        return notes;
    }

    /** Whether the two are equal apart from their size, so that a plan made for one is valid for the other. */
    public boolean isDefinedAs(CdcTable other) {
        return equals(other.with(size));
    }

    CdcTable with(Size other) {
        return new CdcTable(name, uuid, engine, key, indexed, partitionKey, columns, other);
    }

    /** The names that a scan reads: those in the sorting key, and the CDC tool's columns. */
    Set<String> scannedColumns() {
        return Stream.concat(
                        namesIn(key),
                        Stream.of(version(), deleteColumn(), tool().arrival(columns), sourceTime())
                                .flatMap(Optional::stream)
                                .map(Column::name))
                .collect(toSet());
    }

    private static Stream<String> namesIn(List<String> expressions) {
        return expressions.stream()
                .flatMap(expression -> Tokenizer.significant(expression).stream())
                .filter(Token::isName)
                .map(Token::value);
    }

    private Optional<Column> sourceTime() {
        return CdcTool.named("_streamkap_source_ts_ms", columns);
    }

    private static Sql marksDelete(Column deleteColumn) {
        boolean text = deleteColumn.plainType().contains("String");
        if (deleteColumn.name().equalsIgnoreCase("_ab_cdc_deleted_at")) {
            return Sql.of(text ? "? != ''" : "toInt64(?) != 0", deleteColumn.sql());
        }
        return Sql.of(
                text
                        ? "lower(toString(?)) IN ('true', '1')"
                        : deleteColumn.name().equalsIgnoreCase("_sign") ? "? < 0" : "? != 0",
                deleteColumn.sql());
    }
}
