package dev.steward.ingest.health;

import dev.steward.clickhouse.Session;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.Column;
import dev.steward.sql.Sql;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A table's sorting key with the types of its expressions, and the SQL that depends on them. */
record SortingKey(CdcTable table, List<Column> parts) {

    /** Values of these types can be converted to text and back without change. */
    private static final Pattern EXACT_AS_TEXT = Pattern.compile("U?Int\\d+|String|UUID|Date|Date32");

    /** For these, {@code IN} and {@code GROUP BY} disagree on which values are the same. */
    private static final Pattern UNSAFE_WITH_IN =
            Pattern.compile(".*(Nullable|Float|Variant|Dynamic|JSON).*", Pattern.DOTALL);

    static SortingKey of(CdcTable table, Session session) {
        List<Column> columns = table.key().stream()
                .map(Tokenizer::significant)
                .filter(tokens -> tokens.size() == 1 && tokens.get(0).isName())
                .flatMap(tokens -> table.column(tokens.get(0).value()).stream())
                .toList();
        // Only the type of an expression has to be asked for.
        if (columns.size() == table.key().size()) {
            return new SortingKey(table, columns);
        }
        Sql query = Sql.of("DESCRIBE (SELECT ? FROM ?)", new SortingKey(table, List.of()).aliased(), table.name());
        return new SortingKey(table, session.list(query, row -> new Column(row.string("name"), row.string("type"))));
    }

    /** The prefix keeps the alias from shadowing one of the table's columns. */
    static String alias(int index) {
        return "_steward_key_" + index;
    }

    /** The expressions for 0 and each further index below the count, with commas between them. */
    static Sql listOf(int count, IntFunction<Sql> expression) {
        return Sql.join(", ", IntStream.range(0, count).mapToObj(expression).toList());
    }

    Sql list() {
        return Sql.join(", ", table.keySql());
    }

    Sql aliases() {
        return listOf(table.key().size(), index -> Sql.name(alias(index)));
    }

    /** Selects the expressions of the key under their aliases. */
    Sql aliased() {
        return listOf(table.key().size(), index -> Sql.of("? AS ?", expression(index), Sql.name(alias(index))));
    }

    Sql expression(int index) {
        return Sql.of("(?)", table.keySql().get(index));
    }

    boolean worksWithIn() {
        return parts.stream()
                .noneMatch(part -> UNSAFE_WITH_IN.matcher(part.type()).matches());
    }

    Sql hash() {
        return Sql.of(worksWithIn() ? "sipHash64(?)" : "sipHash64(toString(tuple(?)))", list());
    }

    boolean isExactAsText(int index) {
        return !parts.get(index).isNullable()
                && EXACT_AS_TEXT.matcher(parts.get(index).plainType()).matches();
    }

    boolean isTime(int index) {
        return !parts.get(index).isNullable() && parts.get(index).plainType().matches("DateTime(\\(.*)?");
    }

    /** The number of leading key expressions for which the primary index can find a range. */
    int rangePrefixLength() {
        return (int) IntStream.range(0, Math.min(table.indexed(), parts.size()))
                .takeWhile(index -> isExactAsText(index) || isTime(index))
                .count();
    }

    /**
     * An expression that is greatest for the row that FINAL keeps. It orders by version, then by part, then by position
     * in the part.
     */
    Sql rank() {
        Sql place = Sql.of("bitOr(bitShiftLeft(toUInt64(_part_index), 40), _part_offset)");
        Column version = table.version().orElse(null);
        if (version == null) {
            return place;
        }
        if (!version.isCounter()) {
            return Sql.of("(isNotNull(?), assumeNotNull(?), ?)", version.sql(), version.sql(), place);
        }
        // The rank is packed into one number, because comparing tuples takes five times as long.
        return Sql.of("bitShiftLeft(?, 63) + ?", version.asInt128(), place);
    }
}
