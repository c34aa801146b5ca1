package dev.steward.ingest.table;

import static java.util.stream.Collectors.toSet;

import dev.steward.journal.Note;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import dev.steward.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A table that gets a row for each change at its source.
 *
 * @param key the expressions of its sorting key; none for {@code ORDER BY tuple()}
 * @param indexed how many of those are in the primary index
 * @param columns those that are stored; none where the user may not see them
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

    public enum Mode {
        UPSERT,
        APPEND;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The version and the delete column are its arguments, and empty where it has none. */
    public record Engine(TableEngine.Family family, Mode mode, String version, String deleted, boolean hasTtl) {}

    /** By the system tables. Of the bytes, a scan reads about {@code scanned}. */
    public record Size(long rows, long bytes, long parts, long scanned) {}

    public Mode mode() {
        return engine.mode();
    }

    public boolean isUpsert() {
        return mode() == Mode.UPSERT;
    }

    public CdcTool writer() {
        return CdcTool.of(columns);
    }

    /** What decides which row of a key is the newest. Without it, and among equals, the last one inserted is. */
    public Optional<Column> version() {
        return isUpsert() ? column(engine.version()) : writer().version(columns);
    }

    public Optional<Column> deleteMark() {
        return column(engine.deleted()).or(() -> writer().deleteMark(columns));
    }

    public boolean finalHidesTombstones() {
        return !engine.deleted().isEmpty();
    }

    /** 1 for a row that stands for a delete, and never NULL. */
    public Sql isDeleted() {
        return deleteMark()
                .map(mark -> Sql.of("ifNull(?, 0)", marksDelete(mark)))
                .orElse(Sql.of("0"));
    }

    /** When the writer handled a row, in milliseconds since the epoch. */
    public Optional<Sql> arrivedAt() {
        return writer().arrival(columns).flatMap(Column::epochMillis);
    }

    /** When the change was made at the source, likewise. */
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

    /** Its state table keeps earlier states until a merge, and its lock table the rows of rivals. Neither is a fault. */
    public boolean isMeltanos() {
        return key.equals(List.of("state_id"))
                && (column("completed_state").isPresent() || column("lock_id").isPresent());
    }

    /** A column of the sorting key that tells of the change and not of the row, and so parts a row's versions or joins other rows'. */
    public Optional<Column> bookkeepingInKey() {
        Set<String> names = namesIn(key).collect(toSet());
        return columns.stream()
                .filter(column -> names.contains(column.name()))
                .filter(column -> writer().adds(column) || version().equals(Optional.of(column)))
                // Streamkap derives this one from the source's key.
                .filter(column -> !column.name().equalsIgnoreCase("_streamkap_partition"))
                .findFirst();
    }

    /** Those by which the versions of one key can come to lie in different partitions. */
    public List<Column> partitionColumnsOutsideKey() {
        Set<String> inKey = namesIn(key).collect(toSet());
        return namesIn(List.of(partitionKey))
                .distinct()
                .filter(column -> !inKey.contains(column))
                .map(this::column)
                .flatMap(Optional::stream)
                .toList();
    }

    /** "Streamkap · upsert" */
    public String origin() {
        return Words.listed(isMeltanos() ? "Meltano" : writer().title(), mode().word());
    }

    /** What its definition alone gives reason to say. */
    public List<Note> notes() {
        if (columns.isEmpty()) {
            return List.of(Note.warning("This user may not read it. That takes: GRANT SELECT ON " + name));
        }
        var notes = new ArrayList<Note>();
        if (key.isEmpty()) {
            notes.add(
                    isUpsert()
                            ? Note.warning(
                                    "It has ORDER BY tuple(): all rows share one key, so a merge keeps one row of each partition. It needs a table that is sorted by the source's key.")
                            : Note.info("It has ORDER BY tuple(), so there is no key to count."));
        } else if (version().isEmpty()) {
            notes.add(
                    Note.warning(
                            "It has no version column: the row inserted last wins, even if it is an old change that was delivered again."));
        }
        bookkeepingInKey()
                .ifPresent(
                        column -> notes.add(
                                Note.warning(
                                        "Its sorting key has " + column.name()
                                                + ", so it is not the source's key. Keys, duplicates and tombstones are counted by the sorting key, and say little about the source's rows.")));
        if (isMeltanos()) {
            notes.add(Note.info("This is Meltano's table. Meltano expects older rows in it, and they need no remedy."));
        }
        if (size.rows() == 0) {
            notes.add(Note.info("It is empty."));
        }
        return notes;
    }

    /** Whether a plan that was made for the one is right for the other. */
    public boolean isDefinedAs(CdcTable other) {
        return equals(other.with(size));
    }

    CdcTable with(Size other) {
        return new CdcTable(name, uuid, engine, key, indexed, partitionKey, columns, other);
    }

    /** The names among the key's tokens, and the writer's columns that a scan reads. */
    Set<String> scannedColumns() {
        return Stream.concat(
                        namesIn(key),
                        Stream.of(version(), deleteMark(), writer().arrival(columns), sourceTime())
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

    private static Sql marksDelete(Column mark) {
        boolean text = mark.plainType().contains("String");
        if (mark.name().equalsIgnoreCase("_ab_cdc_deleted_at")) {
            return Sql.of(text ? "? != ''" : "toInt64(?) != 0", mark.sql());
        }
        return Sql.of(
                text
                        ? "lower(toString(?)) IN ('true', '1')"
                        : mark.name().equalsIgnoreCase("_sign") ? "? < 0" : "? != 0",
                mark.sql());
    }
}
