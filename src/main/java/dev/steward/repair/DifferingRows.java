package dev.steward.repair;

import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.rows.Expiry;
import dev.steward.rows.RowDifference;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A table in the scratch engine with each row that is on only one side, and its {@link Verdict}. A changed row is there twice, once for
 * each side. The engine finds them with aggregations and joins that spill to disk.
 *
 * @param unique whether no key has two different rows on either side
 */
record DifferingRows(TableName name, boolean unique) {
    static final Map<String, String> BOUNDED = Map.of(
            "max_bytes_before_external_sort", "200000000",
            "max_bytes_before_external_group_by", "200000000",
            "join_algorithm", "grace_hash",
            "max_bytes_in_join", "200000000",
            "query_plan_join_swap_table", "false");

    /** The tables have the {@link ComparedTable#scratchShape}. */
    static DifferingRows between(
            TableName earlier, TableName live, ComparedTable table, CompareRequest request, Session local) {
        Sql columns = Sql.names(table.columns());
        Sql sides = Sql.of("? UNION ALL ?", side(earlier, 1, table, request), side(live, 0, table, request));
        TableName hashes = store(Sql.of("""
                SELECT steward_hash, countIf(steward_earlier) AS steward_then, countIf(NOT steward_earlier) AS steward_now
                FROM (?) GROUP BY steward_hash HAVING steward_then != steward_now""", sides), local);
        TableName rows = store(Sql.of("""
                SELECT ?, steward_earlier, steward_hash, steward_key, steward_partition, steward_matches, steward_now
                FROM (?) AS steward_rows INNER JOIN ? AS steward_hashes USING steward_hash
                WHERE steward_earlier = (steward_then > steward_now)
                QUALIFY row_number() OVER (PARTITION BY steward_hash ORDER BY steward_earlier ROWS UNBOUNDED PRECEDING) <= abs(steward_then - steward_now)""", columns, sides, hashes), local);
        boolean unique = Rows.areMerged(table.definition())
                || (!table.key().isEmpty()
                        && Stream.of(earlier, live).noneMatch(side -> repeatsKeys(side, table, local)));
        Sql isLost = Sql.of(
                "steward_earlier AND NOT ? AND NOT (?)", table.isTombstone(), Expiry.conditionOf(table.definition()));
        TableName keys = store(Sql.of("""
                SELECT steward_key, countIf(?) AS steward_lost, countIf(NOT steward_earlier) AS steward_gained,
                    maxIf(?, steward_earlier) AS steward_version_then, maxIf(?, NOT steward_earlier) AS steward_version_now,
                    maxIf(?, NOT steward_earlier) AS steward_buried, max(steward_matches) AS steward_any_matches
                FROM ? GROUP BY steward_key""", isLost, table.version(), table.version(), table.isTombstone(), rows), local);
        Sql verdict = Sql.of(
                "multiIf(steward_earlier AND NOT (?), 'EXPIRED', steward_lost = 0, 'ADDED', steward_gained = 0, ?, ?)",
                isLost,
                whereNothingIsGained(live, table),
                whereKeyLostAndGained(table, unique, request));
        return new DifferingRows(store(Sql.of("""
                SELECT ?, steward_earlier, steward_hash, steward_key, steward_partition, steward_matches, steward_now,
                    ? AS steward_verdict,
                    if(steward_verdict IN ('CHANGED', 'NEWER'), steward_any_matches, steward_matches) AS steward_chosen
                FROM ? AS steward_rows INNER JOIN ? AS steward_keys USING steward_key
                WHERE NOT (? AND steward_verdict IN ('EXPIRED', 'ADDED'))""", columns, verdict, rows, keys, table.isTombstone()), local), unique);
    }

    /** What follows FROM, for the chosen rows of one side that have one of these verdicts. */
    Sql rows(boolean earlier, Collection<Verdict> verdicts) {
        return Sql.of(
                "? WHERE steward_chosen AND steward_earlier = ? AND steward_verdict IN ?",
                name,
                earlier ? 1 : 0,
                verdicts.stream().map(Verdict::name).toList());
    }

    /** What follows FROM, for each such pair of rows, under the aliases steward_then and steward_live. */
    Sql pairs(Collection<Verdict> verdicts) {
        return Sql.of(
                "(SELECT * FROM ?) AS steward_live INNER JOIN (SELECT * FROM ?) AS steward_then ON steward_live.steward_key = steward_then.steward_key",
                rows(false, verdicts),
                rows(true, verdicts));
    }

    /** No live row has the values of a dropped column yet, so then no row of one side equals a row of the other. */
    private static Sql side(TableName rows, int earlier, ComparedTable table, CompareRequest request) {
        return Sql.of(
                """
                SELECT ?, toUInt8(?) AS steward_earlier, sipHash128(?, ?) AS steward_hash, ? AS steward_key,
                    toString(_partition_id) AS steward_partition, toUInt8(?) AS steward_matches
                FROM ??""",
                Sql.names(table.columns()),
                earlier,
                table.rowHash(),
                table.returning().isEmpty() ? 0 : earlier,
                table.keyHash(),
                request.where().sql(),
                rows,
                table.finalIfMerged());
    }

    /** Rows that cancel each other out are not in the result of FINAL, and have not been lost. */
    private static Sql whereNothingIsGained(TableName live, ComparedTable table) {
        return table.isFolding()
                ? Sql.of("if(steward_key IN (SELECT ? FROM ?), 'NEWER', 'MISSING')", table.keyHash(), live)
                : Sql.of("'MISSING'");
    }

    private static Sql whereKeyLostAndGained(ComparedTable table, boolean unique, CompareRequest request) {
        if (table.hasVersions()) {
            return Sql.of(
                    "multiIf(steward_version_now < steward_version_then, 'MISSING', steward_version_now > steward_version_then OR steward_buried, 'NEWER', 'CHANGED')");
        }
        if (table.isReplacing()) {
            // Without a version, a later insert looks like an update. Filling a dropped column overwrites no value of
            // either.
            return Sql.of(table.returning().size() == table.compared().size() ? "'CHANGED'" : "'NEWER'");
        }
        // A masked row is known to have been deleted, whatever else has its key.
        Sql unsure = Sql.of("if(steward_earlier, ?, 'ADDED')", request.backup() == null ? "MISSING" : "AMBIGUOUS");
        return unique ? Sql.of("if(steward_lost = 1 AND steward_gained = 1, 'CHANGED', ?)", unsure) : unsure;
    }

    /** Equal copies of one row, as a repeated insert leaves them, do not count. Most keys pass the first query, which reads only them. */
    private static boolean repeatsKeys(TableName rows, ComparedTable table, Session local) {
        return Stream.of(Sql.of("count() > 1"), Sql.of("min(steward_hash) != max(steward_hash)"))
                .allMatch(repeated -> local.exists(Sql.of(
                        "SELECT 1 FROM (SELECT ? AS steward_key, ? AS steward_hash FROM ?) GROUP BY steward_key HAVING ? LIMIT 1",
                        table.keyHash(),
                        RowDifference.hashOf(table.definition()),
                        rows,
                        repeated)));
    }

    private static TableName store(Sql query, Session local) {
        TableName name = ScratchEngine.newTable();
        local.execute(Sql.of("CREATE TABLE ? ENGINE = MergeTree ORDER BY tuple() AS ?", name, query));
        return name;
    }
}
