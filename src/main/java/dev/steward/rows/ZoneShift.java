package dev.steward.rows;

import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds rows that another time zone would group differently. A key such as {@code toDate(t)} depends on the server's
 * time zone, and the key decides which rows are merged.
 */
public final class ZoneShift {
    private static final Pattern WITHOUT_ZONE =
            Pattern.compile("((LowCardinality|Nullable)\\()*(DateTime|DateTime64\\(\\d+\\))\\)*");

    private ZoneShift() {}

    /** Whether this server may group the table's rows differently from a server in the given zone. */
    public static boolean mayAffect(Definition table, String zone, Session session) {
        return Rows.areThinnedByMerges(table) && !timesInKey(table).isEmpty() && differs(zone, session);
    }

    /** Returns false if the backup's zone is not known. */
    public static boolean differs(String zone, Session session) {
        return !zone.isEmpty() && !session.timeZone().equals(zone);
    }

    /** Counts the rows that are grouped differently here than in the given zone. The table's merges must be stopped. */
    public static long regrouped(TableName name, Definition table, String zone, Session session) {
        Sql key = Sql.of("sipHash128(toString(tuple(?)))", Sql.foreign(String.join(", ", keyOf(table))));
        List<String> times = timesInKey(table);
        List<Sql> shifted = times.stream()
                .map(time -> Sql.of("toTimeZone(?, ?) AS ?", Sql.name(time), zone, Sql.name(time)))
                .toList();
        Sql query = Sql.of(
                """
                SELECT toInt64(sum(rows)) AS regrouped FROM (
                    SELECT rows, count() OVER (PARTITION BY here) + count() OVER (PARTITION BY there) AS pairs FROM (
                        SELECT steward_here AS here, steward_there AS there, count() AS rows FROM (
                            SELECT steward_here, ? AS steward_there FROM (
                                SELECT * EXCEPT (?), ? FROM (SELECT ?, ? AS steward_here FROM ?)))
                        GROUP BY here, there))
                WHERE pairs > 2""", key, Sql.names(times), Sql.join(", ", shifted), Sql.names(Rows.storedColumns(table)), key, name);
        return LosslessSettings.reading(session).number(query);
    }

    /** Rows of two partitions are never merged, so the partition counts as part of the key. */
    private static List<String> keyOf(Definition table) {
        ParsedDefinition parsed = ParsedDefinition.of(table);
        return Stream.of("PARTITION BY", "ORDER BY")
                .flatMap(clause -> parsed.keyOf(clause).stream())
                .toList();
    }

    /** The columns without a zone of their own that the key passes through a function. */
    private static List<String> timesInKey(Definition table) {
        List<String> times = Rows.columnsWhere(
                table, column -> WITHOUT_ZONE.matcher(column.type()).matches());
        return keyOf(table).stream()
                .map(Tokenizer::significant)
                .filter(tokens -> tokens.size() > 1)
                .flatMap(List::stream)
                .filter(Token::isName)
                .map(Token::value)
                .filter(times::contains)
                .distinct()
                .toList();
    }
}
