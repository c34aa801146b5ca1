package dev.steward.ingest.health;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Failure;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.Column;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import dev.steward.text.LowerCaseWord;
import dev.steward.text.Utf8;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The keys of a table that have several rows, and those rows. */
public final class Duplicates {

    public static final int MOST_VERSIONS = 200;

    private static final int LONGEST_VALUE = 200;
    private static final Pattern HEX_ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");

    /** The parts of a key as the server prints them. An empty Optional is NULL. */
    public record Key(List<Optional<String>> parts, long versions, long partitions) {

        /** Bytes that are not valid text are shown as hex escapes. */
        public String text() {
            return parts.stream()
                    .map(part -> part.map(value -> Utf8.escaped(value.replace("\\x", "\\x5cx"), ""))
                            .orElse("NULL"))
                    .collect(joining(", "));
        }

        /** Parses a part in the form that {@link #text} shows. */
        public static String partFrom(String typed) {
            String bytes = HEX_ESCAPE
                    .matcher(new String(typed.getBytes(UTF_8), ISO_8859_1))
                    .replaceAll(escape ->
                            Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
            return Utf8.decode(bytes.getBytes(ISO_8859_1));
        }
    }

    public enum RowStatus implements LowerCaseWord {
        WINNER,
        /** A merge will remove this row. */
        WAITING,
        /** The row is the newest in its partition, so no merge will remove it. */
        STRANDED,
        /** An older row in an append table, which keeps every version. */
        HISTORY
    }

    /** One row of a key. Its values cover only the source's columns in which the key's rows differ. */
    public record Version(RowStatus fate, String version, boolean deleted, String part, Map<String, String> values) {

        /** For example "status: paid · total: 12.50". */
        public String valuesInWords() {
            return values.entrySet().stream()
                    .map(value -> value.getKey() + ": " + Utf8.escaped(value.getValue(), ""))
                    .collect(joining(" · "));
        }
    }

    private final CdcTable table;
    private final Scanner scanner;
    private final SortingKey key;

    public Duplicates(CdcTable table, Session session, ScanLimits limits) {
        if (table.key().isEmpty()) {
            throw new Failure(table.name() + " has ORDER BY tuple(), so it has no key.", "");
        }
        this.table = table;
        scanner = new Scanner(session, limits);
        key = scanner.keyOf(table);
    }

    /**
     * Reads key ranges until it has found enough keys. Within a range, keys that span several partitions come first.
     */
    public List<Key> keys(int most) {
        var query = new KeyRangeQuery(key, 1);
        var found = new ArrayList<Key>();
        int parts = key.parts().size();
        Sql texts = SortingKey.listOf(
                parts, at -> Sql.of("toString(?) AS ?", Sql.name(SortingKey.alias(at)), Sql.name("text" + at)));
        Iterator<Sql> ranges =
                scanner.rangesOf(query, Sql.of("1"), table.size().rows()).iterator();
        while (ranges.hasNext() && found.size() < most) {
            Sql rows = Sql.of(
                    "SELECT ?, ? AS _steward_partition FROM ?",
                    key.aliased(),
                    KeyRangeQuery.PARTITION,
                    query.repeatedOr(Sql.of("0"), ranges.next()));
            Sql repeated = Sql.of("""
                    SELECT ?, toInt64(count()) AS versions, toInt64(arrayUniq(groupArray(_steward_partition))) AS partitions FROM (?)
                    GROUP BY ? HAVING versions > 1 ORDER BY partitions DESC, versions DESC, ? LIMIT ?""", texts, rows, key.aliases(), key.aliases(), most - found.size());
            found.addAll(list(repeated, this::keyIn));
        }
        return found;
    }

    /** Returns the rows of one key, with the winning row first. */
    public List<Version> versionsOf(List<Optional<String>> parts) {
        if (parts.size() != key.parts().size()) {
            throw new BadInput(
                    "The key of " + table.name() + " has "
                            + Amounts.count(key.parts().size(), "part") + ": " + String.join(", ", table.key()) + ".",
                    "Give one value for each part.");
        }
        List<Column> data = table.columns().stream()
                .filter(column -> !table.tool().adds(column)
                        && table.version().filter(column::equals).isEmpty())
                .toList();
        List<Sql> values = IntStream.range(0, data.size())
                .mapToObj(at -> Sql.of(
                        ", ifNull(toString(?), 'NULL') AS ?", data.get(at).sql(), Sql.name("_steward_" + at)))
                .toList();
        List<Sql> conditions = IntStream.range(0, parts.size())
                .mapToObj(part -> matching(part, parts.get(part)))
                .toList();
        Sql query = Sql.of(
                "SELECT ifNull(toString(?), 'NULL') AS _steward_version, toInt64(?) AS _steward_deleted, toString(_part) AS _steward_part, toString(_partition_id) AS _steward_partition? FROM ? WHERE ? ORDER BY ? DESC LIMIT ?",
                table.version().map(Column::sql).orElse(Sql.of("''")),
                table.isDeleted(),
                Sql.join("", values),
                table.name(),
                Sql.join(" AND ", conditions),
                key.rank(),
                MOST_VERSIONS);
        var partitions = new HashSet<String>();
        return differing(list(query, row -> {
            boolean newestThere = partitions.add(row.string("_steward_partition"));
            RowStatus fate = newestThere && partitions.size() == 1
                    ? RowStatus.WINNER
                    : !table.isUpsert() ? RowStatus.HISTORY : newestThere ? RowStatus.STRANDED : RowStatus.WAITING;
            var all = new LinkedHashMap<String, String>();
            IntStream.range(0, data.size()).forEach(at -> all.put(data.get(at).name(), row.string("_steward_" + at)));
            boolean deleted = row.number("_steward_deleted") != 0;
            return new Version(fate, row.string("_steward_version"), deleted, row.string("_steward_part"), all);
        }));
    }

    private Key keyIn(Row row) {
        List<Optional<String>> parts = IntStream.range(0, key.parts().size())
                .mapToObj(at -> Optional.ofNullable(row.stringOrNull("text" + at)))
                .toList();
        return new Key(parts, row.number("versions"), row.number("partitions"));
    }

    private <T> List<T> list(Sql query, Function<Row, T> mapper) {
        try {
            return scanner.capped(1).list(query, mapper);
        } catch (ServerFailure failure) {
            if (CdcErrors.nameOf(failure).matches("TYPE_MISMATCH|CANNOT_PARSE_.*")) {
                throw new BadInput(
                        "A value does not fit the key of " + table.name() + ".",
                        "The key has these types: "
                                + key.parts().stream().map(Column::type).collect(joining(", ")) + ".");
            }
            throw CdcErrors.explained(failure);
        }
    }

    private Sql matching(int part, Optional<String> text) {
        return text.map(value ->
                        Sql.of(key.isExactAsText(part) ? "? = ?" : "toString(?) = ?", key.expression(part), value))
                .orElseGet(() -> Sql.of("isNull(?)", key.expression(part)));
    }

    private static List<Version> differing(List<Version> versions) {
        return versions.stream()
                .map(version -> {
                    var shown = new LinkedHashMap<String, String>();
                    version.values().forEach((column, value) -> {
                        if (versions.stream()
                                .anyMatch(other -> !value.equals(other.values().get(column)))) {
                            shown.put(
                                    column,
                                    value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "…" : value);
                        }
                    });
                    return new Version(version.fate(), version.version(), version.deleted(), version.part(), shown);
                })
                .toList();
    }
}
