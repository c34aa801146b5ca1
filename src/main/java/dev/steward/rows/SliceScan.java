package dev.steward.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Session;
import dev.steward.json.JsonWriter;
import dev.steward.schema.Definition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.storage.Digests;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Takes the fingerprints of slices of a live partition, in one query and so at one moment.
 *
 * <p>A row is hashed as its {@code RowBinary} bytes, which differ for any two values of a type, also for NULL, -0 and each NaN. A
 * slice's hash is the sum of these 128-bit hashes, so equal rows do not cancel out. Where merges combine the rows of a key, the
 * rows of each key are first hashed together in the order of their inserts, because that order decides the result.
 */
public final class SliceScan {
    /** Backups store hashes. Any change to how they are computed needs a new number, so that no stored hash is compared with a new one. */
    private static final int METHOD = 1;

    /** With other values, a slice could be missing from the result, or two values could have the same bytes. */
    private static final Map<String, String> REQUIRED =
            Map.of("group_by_overflow_mode", "throw", "output_format_binary_write_json_as_string", "0");

    private static final Map<String, String> PREFERRED = Map.of(
            "max_rows_to_group_by", "0",
            "max_bytes_before_external_group_by", "500000000",
            "optimize_aggregation_in_order", "0",
            "optimize_use_projections", "0");

    private final TableName name;
    private final Definition table;
    private final List<String> hashed;
    private final Session session;

    /**
     * What a slice holds.
     *
     * @param checksum its share of the partition's {@link RowChecksum}; 0 if that was not asked for, or is no sum over slices
     */
    public record Tally(long rows, String hash, long checksum) {
        public static final Tally EMPTY = new Tally(0, "", 0);
    }

    private SliceScan(TableName name, Definition table, List<String> hashed, Session session) {
        this.name = name;
        this.table = table;
        this.hashed = hashed;
        this.session = sessionFor(session);
    }

    /** For a MergeTree table. Empty if a fingerprint could not prove its rows equal. The list names the columns of its {@link RowChecksum}. */
    public static Optional<SliceScan> of(TableName name, Definition table, List<String> hashed, Session session) {
        // The bytes of the old Object type depend on the other rows that the server reads with them.
        boolean possible = session.cannotHave(REQUIRED).isEmpty()
                && !Rows.columnsOf(table).containsKey("_part_offset")
                && Rows.storedTypes(table).values().stream().noneMatch(type -> type.contains("Object("));
        return possible ? Optional.of(new SliceScan(name, table, hashed, session)) : Optional.empty();
    }

    /** Two tallies may be compared only if they were taken on the same basis: the same columns, types, merging and server version. */
    public String basis() {
        Map<String, String> types = Rows.storedTypes(table);
        List<String> facts = List.of(
                String.valueOf(METHOD),
                session.server().info().version(),
                Rows.storedColumns(table).stream()
                        .map(column -> Quote.name(column) + " " + types.get(column))
                        .collect(joining(", ")),
                Sql.names(hashed).text(),
                TableEngine.of(table).plainName(),
                Rows.areMerged(table) ? String.join(", ", SliceColumn.sortingKeyOf(table)) : "");
        return Digests.sha256Of(JsonWriter.compact(JsonWriter.strings(facts)).getBytes(UTF_8))
                .substring(0, 32);
    }

    /** The session for other queries that group or count the table's rows. */
    public Session session() {
        return session;
    }

    /** A tally for each of the ranges, which must not overlap. */
    public Map<ValueRange, Tally> tallies(
            Partition partition, SliceColumn column, Collection<ValueRange> ranges, boolean withChecksums) {
        List<ValueRange> sorted = ranges.stream().sorted(column.rangeOrder()).toList();
        var tallies = new HashMap<ValueRange, Tally>();
        sorted.forEach(range -> tallies.put(range, Tally.EMPTY));
        session.list(
                        queryOf(column.indexAmong(sorted), partition.filter(column.isIn(sorted)), withChecksums),
                        row -> Map.entry(sorted.get((int) row.number("steward_slice")), tallyOf(row)))
                .forEach(found -> tallies.put(found.getKey(), found.getValue()));
        return tallies;
    }

    /** The query for the tallies of partitions that are one slice each. */
    public Sql queryOf(List<String> partitions) {
        Sql index = Sql.of("toInt64(indexOf([?], _partition_id) - 1)", Sql.join(", ", partitions));
        return queryOf(index, Partition.filterOf(partitions), true);
    }

    /** Runs several such queries in one request. Each tally is under its partition's place in the list, unless that has no rows. */
    public static <K> Map<K, Map<Integer, Tally>> talliesOf(Map<K, Sql> queries, Session session) {
        var tallies = new HashMap<K, Map<Integer, Tally>>();
        sessionFor(session)
                .listEach(queries, row -> Map.entry((int) row.number("steward_slice"), tallyOf(row)))
                .forEach((key, found) ->
                        tallies.put(key, found.stream().collect(toMap(Map.Entry::getKey, Map.Entry::getValue))));
        return tallies;
    }

    /** The ranges that have rows in other data parts than those which the partition had then. It reads only these newer parts. */
    public List<ValueRange> withNewParts(Partition then, SliceColumn column, Collection<ValueRange> ranges) {
        List<ValueRange> sorted = ranges.stream().sorted(column.rangeOrder()).toList();
        return session.list(
                Sql.of(
                        "SELECT ? AS steward_slice FROM ?? GROUP BY steward_slice",
                        column.indexAmong(sorted),
                        name,
                        then.filter(Sql.of("_part NOT IN ? AND ?", then.parts(), column.isIn(sorted)))),
                found -> sorted.get((int) found.number("steward_slice")));
    }

    /** The server takes -0 for 0 in a key, and one NaN for another, so a key's floats do not tell groups apart. */
    private Sql sortingKey() {
        Stream<Sql> parts = SliceColumn.sortingKeyOf(table).stream()
                .map(Sql::foreign)
                .map(part ->
                        Sql.of("if(position(toTypeName(?), 'Float') > 0, '', formatRow('RowBinary', ?))", part, part));
        return Sql.join(", ", Stream.concat(Stream.of(Sql.of("0")), parts).toList());
    }

    private Sql queryOf(Sql slice, Sql filter, boolean withChecksums) {
        Sql from = Sql.of("??", name, filter);
        Sql row = Sql.of("sipHash128(formatRow('RowBinary', ?))", Sql.names(Rows.storedColumns(table)));
        return Rows.areMerged(table)
                ? Sql.of("""
        SELECT steward_slice, toInt64(sum(steward_count)) AS steward_rows, toString(sum(reinterpretAsUInt128(steward_key))) AS steward_hash,
               toInt64(0) AS steward_sum
        FROM (SELECT ? AS steward_slice, count() AS steward_count,
                     sipHash128(arrayStringConcat(arrayMap(steward_row -> hex(steward_row.3),
                         arraySort(groupArray((?, _part_offset, ?)))))) AS steward_key
              FROM ? GROUP BY steward_slice, _partition_id, sipHash128(?))
        GROUP BY steward_slice""", slice, PartName.FIRST_BLOCK, row, from, sortingKey())
                : Sql.of("""
        SELECT ? AS steward_slice, toInt64(count()) AS steward_rows, toString(sum(reinterpretAsUInt128(?))) AS steward_hash, toInt64(?) AS steward_sum
        FROM ? GROUP BY steward_slice""", slice, row, RowChecksum.sumOver(withChecksums ? hashed : List.of(), table), from);
    }

    private static Tally tallyOf(Row row) {
        return new Tally(row.number("steward_rows"), row.string("steward_hash"), row.number("steward_sum"));
    }

    private static Session sessionFor(Session session) {
        return LosslessSettings.reading(session).preferring(REQUIRED).preferring(PREFERRED);
    }
}
