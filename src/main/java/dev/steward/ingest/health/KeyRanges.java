package dev.steward.ingest.health;

import dev.steward.clickhouse.Session;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits a table into ranges of its sorting key. All rows of a key are in one range, which the primary index finds. So
 * any table can be counted exactly in little memory. It is also faster than one query, whose hash table would not fit
 * in the CPU cache.
 */
final class KeyRanges {

    private static final int SAMPLES_PER_RANGE = 16;

    /**
     * A range reads an extra granule of each part at both ends. Ranges must be large enough for that overhead to stay
     * small.
     */
    private static final long ROWS_PER_PART = 4 * 8192;

    private static final int MOST = 2000;

    private KeyRanges() {}

    /** Returns one condition for each range. Every row meets exactly one of them. */
    static List<Sql> of(SortingKey key, Sql filter, long rows, long rangeRows, Session session) {
        long byParts = rangeRows >= ROWS_PER_PART ? key.table().size().parts() * ROWS_PER_PART : 0;
        long size = Math.max(Math.max(rangeRows, byParts), rows / MOST);
        if (rows <= size || key.rangePrefixLength() == 0) {
            return List.of(filter);
        }
        List<Sql> starts = startsOf(key, filter, Math.max(1, size / SAMPLES_PER_RANGE), session);
        return IntStream.rangeClosed(0, starts.size())
                .mapToObj(index -> Sql.of(
                        "? AND ? AND ?",
                        filter,
                        index == 0 ? Sql.of("1") : starts.get(index - 1),
                        index == starts.size() ? Sql.of("1") : Sql.of("NOT ?", starts.get(index))))
                .toList();
    }

    /** For each range but the first, the condition that a key is in it or in a later one. */
    private static List<Sql> startsOf(SortingKey key, Sql filter, long step, Session session) {
        int length = key.rangePrefixLength();
        // A local time can mean two instants, so times are read as Unix timestamps.
        Sql texts = SortingKey.listOf(length, part -> {
            String template = key.isTime(part) ? "toString(toUInt32(?)) AS ?" : "toString(?) AS ?";
            return Sql.of(template, key.expression(part), Sql.name(SortingKey.alias(part)));
        });
        Sql sampled = Sql.of("? WHERE ? AND _part_offset % ? = ?", key.table().name(), filter, step, step / 2);
        Sql query = Sql.of("SELECT ? FROM ? ORDER BY ?", texts, sampled, SortingKey.listOf(length, key::expression));
        List<String> aliases =
                IntStream.range(0, length).mapToObj(SortingKey::alias).toList();
        List<List<String>> samples =
                session.list(query, row -> aliases.stream().map(row::string).toList());
        return IntStream.range(1, samples.size())
                .filter(index -> index % SAMPLES_PER_RANGE == 0)
                .mapToObj(samples::get)
                .distinct()
                .map(start -> atLeast(key, start, 0))
                .toList();
    }

    /** Compares column by column, because the index is not used for a comparison of tuples. */
    private static Sql atLeast(SortingKey key, List<String> start, int part) {
        Sql expression = key.expression(part);
        Object value = key.isTime(part) ? Sql.of("toDateTime(?)", Long.parseLong(start.get(part))) : start.get(part);
        if (part == start.size() - 1) {
            return Sql.of("(? >= ?)", expression, value);
        }
        return Sql.of("(? > ? OR (? = ? AND ?))", expression, value, expression, value, atLeast(key, start, part + 1));
    }
}
