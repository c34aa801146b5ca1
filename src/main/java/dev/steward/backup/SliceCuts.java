package dev.steward.backup;

import static java.util.stream.Collectors.toSet;

import dev.steward.archive.Slice;
import dev.steward.clickhouse.Session;
import dev.steward.rows.Partition;
import dev.steward.rows.SliceColumn;
import dev.steward.rows.ValueRange;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.sql.Sql;
import dev.steward.sql.Token;
import dev.steward.sql.Tokenizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides by which column, and at which values, a partition is cut. Its choices affect only the cost of backups, never their rows. */
record SliceCuts(LiveObject table, Partition partition, SliceSizes sizes, Session session) {
    /** For a range of a column that does not lead the sorting key, the server may have to read the whole partition. So there are fewer of those. */
    private static final int SLICES_BY_KEY = 64;

    private static final int SLICES_BY_OTHER_COLUMN = 16;

    /** Late rows mostly land among the newest rows, so the last slices of a partition have these shares of it. */
    private static final List<Integer> LAST_SHARES = List.of(16, 64, 256);

    private static final int SAMPLES_PER_SLICE = 8;
    private static final int MOST_SLICES = 200;
    private static final int MOST_CANDIDATES = 8;
    private static final int ENOUGH_VALUES = 100;

    /** The guess for a user who may not see the sizes of parts. */
    private static final int BYTES_PER_ROW = 100;

    private record Spread(SliceColumn column, long values, boolean countsUp) {
        boolean isFine() {
            return values >= ENOUGH_VALUES;
        }
    }

    /** Prefers a column in which new rows have higher values than old rows: an ID that counts up and leads the key, or else a time. */
    SliceColumn chooseColumn() {
        Definition definition = table.definition();
        String keys = definition.clause("ORDER BY") + " " + definition.clause("PARTITION BY");
        Set<String> inKeys = Tokenizer.significant(keys).stream()
                .filter(Token::isName)
                .map(Token::value)
                .collect(toSet());
        List<SliceColumn> candidates = SliceColumn.allOf(definition).stream()
                .filter(column -> inKeys.contains(column.name())
                        || column.leadsKeyOf(definition)
                        || column.isTime()
                        || column.isInteger())
                .sorted(Comparator.comparing((SliceColumn column) ->
                                !column.leadsKeyOf(definition) && !(column.isTime() && inKeys.contains(column.name())))
                        .thenComparing(column -> !column.isTime()))
                .limit(MOST_CANDIDATES)
                .toList();
        if (candidates.isEmpty() || isTooSmallToCut()) {
            return SliceColumn.NONE;
        }
        List<Spread> spreads = spreadsOf(candidates);

        List<Predicate<Spread>> preferences = List.of(
                spread -> spread.isFine() && spread.countsUp && spread.column.leadsKeyOf(definition),
                spread -> spread.isFine() && spread.column.isTime(),
                spread -> spread.isFine() && spread.countsUp,
                spread -> spread.values >= SLICES_BY_OTHER_COLUMN && spread.column.isTime(),
                Spread::isFine);
        return preferences.stream()
                .flatMap(preferred -> spreads.stream().filter(preferred))
                .findFirst()
                .orElseGet(() -> Collections.max(spreads, Comparator.comparingLong(Spread::values)))
                .column;
    }

    boolean isTooSmallToCut() {
        return partition.rows() < 2 * finestRows();
    }

    long rowsPerSlice(SliceColumn column) {
        long share =
                partition.rows() / (column.leadsKeyOf(table.definition()) ? SLICES_BY_KEY : SLICES_BY_OTHER_COLUMN);
        return Math.min(rowsIn(sizes.largest()), Math.max(rowsIn(sizes.smallest()), share));
    }

    /** Cuts ranges at the values of a sample. The last cut is at the highest value, so that rows which are appended later change no slice. */
    List<ValueRange> cut(SliceColumn column, List<ValueRange> ranges) {
        if (column.equals(SliceColumn.NONE)) {
            return ranges;
        }
        long step =
                Math.max(1, Math.min(rowsPerSlice(column), lastRows(Collections.max(LAST_SHARES))) / SAMPLES_PER_SLICE);
        Sql query = Sql.of(
                "SELECT arrayStringConcat(arrayMap(steward_value -> ?, groupArrayIf(?, intHash64(_part_offset) % ? = 0)), ' ') AS steward_sample, ? AS steward_highest FROM ??",
                column.boundOf(Sql.name("steward_value")),
                column.sql(),
                step,
                column.boundOf(Sql.of("max(?)", column.sql())),
                table.name(),
                partition.filter(column.isIn(ranges)));
        List<String> found = session.list(
                        query, row -> List.of(row.string("steward_sample"), row.string("steward_highest")))
                .get(0);
        List<String> sample = Stream.of(found.get(0).split(" ", -1))
                .filter(value -> !value.isEmpty())
                .sorted(column.order())
                .toList();
        var slices = new ArrayList<ValueRange>();
        for (ValueRange range : ranges) {
            List<String> inside = sample.stream()
                    .filter(value -> column.isInside(value, range))
                    .toList();
            var cuts = new TreeSet<>(column.order());
            int regular = inside.size();
            if (range.upTo() == null) {
                cuts.add(found.get(1).isEmpty() ? "00" : found.get(1));
                for (int share : LAST_SHARES) {
                    long last = lastRows(share) / step;
                    if (2 * last <= inside.size() && lastRows(share) < rowsPerSlice(column)) {
                        cuts.add(inside.get(inside.size() - 1 - (int) last));
                        regular = Math.min(regular, inside.size() - (int) last);
                    }
                }
            }
            long count = Math.min(regular, Math.round((double) regular * step / rowsPerSlice(column)));
            for (long at = 1; at < count; at++) {
                cuts.add(inside.get((int) (regular * at / count) - 1));
            }
            slices.addAll(range.cutAt(cuts.stream()
                    .filter(value -> column.isInside(value, range) && !value.equals(range.upTo()))
                    .toList()));
        }
        return slices;
    }

    /**
     * Each backup adds slices. Once there are too many, this picks the longest row of neighbours that together have at most 1% of the
     * partition, so that they are read again as one. The slices must be sorted.
     */
    List<Slice> worthJoining(List<Slice> slices) {
        List<Slice> longest = List.of();
        if (slices.size() <= MOST_SLICES) {
            return longest;
        }
        long limit = Math.min(partition.rows() / 100, rowsIn(sizes.largest()));
        long rows = 0;
        for (int from = 0, to = 0; to < slices.size(); to++) {
            rows += slices.get(to).rows();
            for (; rows > limit; from++) {
                rows -= slices.get(from).rows();
            }
            if (to + 1 - from > Math.max(2, longest.size())) {
                longest = slices.subList(from, to + 1);
            }
        }
        return List.copyOf(longest);
    }

    /** An integer counts up if most rows have a value of their own, and the values lie close together. */
    private List<Spread> spreadsOf(List<SliceColumn> columns) {
        var measures = new ArrayList<Sql>();
        for (SliceColumn column : columns) {
            Sql value = column.sql();
            String countsUp =
                    "toUInt64(uniq(?) > count() / 2 AND toFloat64(max(?)) - toFloat64(min(?)) < 100000 * count())";
            measures.add(Sql.of("uniq(?)", value));
            measures.add(column.isInteger() ? Sql.of(countsUp, value, value, value) : Sql.of("toUInt64(0)"));
        }
        String query =
                "SELECT arrayStringConcat(arrayMap(steward_value -> toString(steward_value), [?]), ' ') AS steward_figures FROM ??";
        String[] figures = session.strings(Sql.of(query, Sql.join(", ", measures), table.name(), partition.filter()))
                .get(0)
                .split(" ", -1);
        return IntStream.range(0, columns.size())
                .mapToObj(at ->
                        new Spread(columns.get(at), Long.parseLong(figures[2 * at]), figures[2 * at + 1].equals("1")))
                .toList();
    }

    private long lastRows(int share) {
        return Math.max(finestRows(), partition.rows() / share);
    }

    private long finestRows() {
        return rowsIn(sizes.smallest() / 16);
    }

    private long rowsIn(long bytes) {
        return Math.max(
                1,
                partition.bytes() == 0
                        ? bytes / BYTES_PER_ROW
                        : (long) ((double) bytes * partition.rows() / partition.bytes()));
    }
}
