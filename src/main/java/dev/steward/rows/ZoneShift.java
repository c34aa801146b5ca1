package dev.steward.rows;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A key such as {@code toDate(t)} depends on the server's time zone, and so does which rows a merging engine makes one of. */
public final class ZoneShift {
    private static final Pattern WITHOUT_ZONE =
            Pattern.compile("((LowCardinality|Nullable)\\()*(DateTime|DateTime64\\(\\d+\\))\\)*");

    private ZoneShift() {}

    /** Whether this server may group the rows of such a table in another way than a server in that zone. */
    public static boolean mayAffect(Definition table, String zone, Session session) {
        return Rows.areThinnedByMerges(table) && !timesInKey(table).isEmpty() && differs(zone, session);
    }

    /** False where the zone of the backup is not known. */
    public static boolean differs(String zone, Session session) {
        return !zone.isEmpty()
                && !session.list(Sql.of("SELECT serverTimeZone()"), Row::firstString)
                        .contains(zone);
    }

    /** How many rows share their key with other rows here than in that zone. The table's merges must be stopped. */
    public static long regrouped(TableName name, Definition table, String zone, Session session) {
        Sql key = Sql.of("sipHash128(toString(tuple(?)))", Sql.foreign(String.join(", ", keyOf(table))));
        List<String> times = timesInKey(table);
        Sql shifted = Sql.join(
                ", ",
                times.stream()
                        .map(time -> Sql.of("toTimeZone(?, ?) AS ?", Sql.name(time), zone, Sql.name(time)))
                        .toList());
        Sql query = Sql.of("""
                SELECT toInt64(sum(rows)) AS regrouped FROM (
                    SELECT rows, count() OVER (PARTITION BY here) + count() OVER (PARTITION BY there) AS pairs FROM (
                        SELECT steward_here AS here, steward_there AS there, count() AS rows FROM (
                            SELECT steward_here, ? AS steward_there FROM (
                                SELECT * EXCEPT (?), ? FROM (SELECT ?, ? AS steward_here FROM ?)))
                        GROUP BY here, there))
                WHERE pairs > 2""", key, Sql.names(times), shifted, Sql.names(Rows.storedColumns(table)), key, name);
        return LosslessSettings.reading(session)
                .preferring(Map.of("empty_result_for_aggregation_by_empty_set", "0"))
                .list(query, row -> row.number("regrouped"))
                .get(0);
    }

    /** Rows of two partitions are never merged, so the partition counts as part of the key. */
    private static List<String> keyOf(Definition table) {
        ParsedDefinition anatomy = ParsedDefinition.of(table);
        return Stream.of("PARTITION BY", "ORDER BY")
                .flatMap(clause -> anatomy.keyOf(clause).stream())
                .toList();
    }

    /** The columns without a zone of their own that the key passes through a function. */
    private static List<String> timesInKey(Definition table) {
        Map<String, ParsedDefinition.Column> columns =
                ParsedDefinition.of(table).columns();
        return keyOf(table).stream()
                .map(Tokenizer::significant)
                .filter(tokens -> tokens.size() > 1)
                .flatMap(List::stream)
                .filter(Token::isName)
                .map(Token::value)
                .filter(name -> columns.containsKey(name)
                        && WITHOUT_ZONE.matcher(columns.get(name).type()).matches())
                .distinct()
                .toList();
    }
}
