package dev.steward.repair;

import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.rows.Expiry;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.RowDifference;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Has the scratch engine find the {@link DifferingRows}, with aggregations and joins that spill to disk. */
record DifferenceSearch(
        ScratchCopies copies,
        ComparedTable table,
        CompareRequest request,
        PartitionHistory history,
        SharedKeys sharedKeys,
        Session local,
        Session server) {
    static final Map<String, String> BOUNDED = Map.of(
            // Rows are written while more arrive.
            "min_insert_block_size_bytes", "16000000",
            "max_bytes_before_external_sort", "200000000",
            "max_bytes_before_external_group_by", "200000000",
            "join_algorithm", "grace_hash",
            "max_bytes_in_join", "200000000",
            "query_plan_join_swap_table", "false");

    DifferingRows run() {
        Sql columns = Sql.names(table.columns());
        TableName rows = rowsOnOneSide();
        boolean merged = table.isMerged();
        // The partitions that were not read may show that a key repeats, and so does not identify a row that has moved.
        boolean crosses = !merged
                && !table.key().isEmpty()
                && local.exists(Sql.of(
                        "SELECT 1 FROM ? GROUP BY steward_bare_key HAVING min(steward_earlier) != max(steward_earlier) AND min(steward_partition) != max(steward_partition) LIMIT 1",
                        rows));
        boolean moves = crosses
                && isUnique(false, rows)
                && !repeats(
                        false,
                        Sql.of("?", table.holder().name()),
                        LosslessSettings.reading(server).preferring(BOUNDED));
        boolean pairsAcrossPartitions = crosses && !table.isKeyWithinPartitions();
        Supplier<Boolean> isUnique = () -> pairsAcrossPartitions
                ? moves
                : (merged || (!table.key().isEmpty() && isUnique(table.isKeyWithinPartitions(), rows)));
        Sql isLost = Sql.of("steward_earlier AND NOT ? AND NOT (?)", table.isTombstone(), isExpired());
        TableName keys =
                store(Sql.of("""
                SELECT steward_key, countIf(?) AS steward_lost, greatest(countIf(NOT steward_earlier), max(?)) AS steward_gained,
                    maxIf(?, steward_earlier) AS steward_version_then, maxIf(?, NOT steward_earlier) AS steward_version_now,
                    maxIf(?, NOT steward_earlier) AS steward_buried, max(steward_matches) AS steward_any_matches,
                    minIf(steward_hash, steward_earlier) = maxIf(steward_hash, steward_earlier) AS steward_were_equal
                FROM ? GROUP BY steward_key""", isLost, isKeyBack(), table.version(), table.version(), table.isTombstone(), rows));
        boolean hasPairs =
                local.exists(Sql.of("SELECT 1 FROM ? WHERE steward_lost > 0 AND steward_gained > 0 LIMIT 1", keys));
        boolean unique = hasPairs && isUnique.get();
        Sql verdict = Sql.of(
                "multiIf(steward_earlier AND NOT (?), 'EXPIRED', steward_lost = 0, 'ADDED', steward_gained = 0, ?, ?)",
                isLost,
                whereNothingIsGained(moves, rows),
                whereKeyLostAndGained(unique));
        return new DifferingRows(
                store(Sql.of("""
                SELECT ?, steward_earlier, steward_hash, steward_key, steward_partition, steward_matches, steward_now,
                    ? AS steward_verdict,
                    if(steward_verdict IN ('CHANGED', 'NEWER'), steward_any_matches, steward_matches) AS steward_chosen
                FROM ? AS steward_rows INNER JOIN ? AS steward_keys USING steward_key
                WHERE NOT (? AND steward_verdict IN ('EXPIRED', 'ADDED'))""", columns, verdict, rows, keys, table.isTombstone())),
                hasPairs ? () -> unique : isUnique);
    }

    /**
     * Adds the masked rows that equal a visible row, as ambiguous. The visible row may be the masked one, put back, or another row with the
     * same values. It is known to be the masked one if the key identifies a row, or if Steward has put that many rows back.
     */
    void addEqualRows(DifferingRows differing, long putBack) {
        if (table.isMerged()) {
            return;
        }
        TableName twins = countedHashes(Sql.of("steward_then > 0 AND steward_now > 0"));
        long count = local.number(Sql.of("SELECT toInt64(sum(least(steward_then, steward_now))) FROM ?", twins));
        if (count <= putBack || (differing.isUnique() && table.keyIsChosen())) {
            return;
        }
        boolean keyIdentifies = differing.isUnique() && !occursTwice(table.keyHash(), copies.allLive(), local);
        local.execute(Sql.of(
                """
                INSERT INTO ? SELECT ?, steward_earlier, steward_hash, steward_key, steward_partition, steward_matches, steward_now, 'AMBIGUOUS', steward_matches
                FROM (?) AS steward_rows INNER JOIN ? AS steward_hashes USING steward_hash
                WHERE steward_then > ?
                QUALIFY row_number() OVER (PARTITION BY steward_hash ORDER BY steward_earlier ROWS UNBOUNDED PRECEDING) <= least(steward_then, steward_now)""",
                differing.name(),
                Sql.names(table.columns()),
                side(copies.earlier(), 1),
                twins,
                keyIdentifies ? 1 : 0));
    }

    /** Equal rows count: three on one side and one on the other leave two. */
    private TableName rowsOnOneSide() {
        TableName hashes = countedHashes(Sql.of("steward_then != steward_now"));
        return store(Sql.of("""
                SELECT ?, steward_earlier, steward_hash, steward_key, ? AS steward_bare_key, steward_partition, steward_matches, steward_now
                FROM (?) AS steward_rows INNER JOIN ? AS steward_hashes USING steward_hash
                WHERE steward_earlier = (steward_then > steward_now)
                QUALIFY row_number() OVER (PARTITION BY steward_hash ORDER BY steward_earlier ROWS UNBOUNDED PRECEDING) <= abs(steward_then - steward_now)""", Sql.names(table.columns()), table.keyHash(false), bothSides(), hashes));
    }

    /** A visible row that equals a masked one is not among the differing rows, but it still holds its key. */
    private Sql isKeyBack() {
        return request.isUndelete() && !table.isMerged()
                ? Sql.of("steward_key IN (SELECT ? FROM ?)", table.keyHash(), copies.live())
                : Sql.of("0");
    }

    /** A table that says how often each side has a row, for the rows whose counts meet the condition. */
    private TableName countedHashes(Sql condition) {
        // If a key identifies a row, equal masked rows are one row that has been deleted several times.
        Sql then = Sql.of(
                request.isUndelete() && table.keyIsChosen()
                        ? "toUInt64(max(steward_earlier))"
                        : "countIf(steward_earlier)");
        return store(Sql.of("""
                SELECT steward_hash, ? AS steward_then, countIf(NOT steward_earlier) AS steward_now
                FROM (?) GROUP BY steward_hash HAVING ?""", then, bothSides(), condition));
    }

    private Sql bothSides() {
        return Sql.of("? UNION ALL ?", side(copies.earlier(), 1), side(copies.live(), 0));
    }

    /** No live row has the values of a dropped column yet, so then no row of one side equals a row of the other. */
    private Sql side(TableName rows, int isEarlier) {
        return Sql.of(
                """
                SELECT ?, toUInt8(?) AS steward_earlier, sipHash128(?, ?) AS steward_hash, ? AS steward_key,
                    toString(_partition_id) AS steward_partition, toUInt8(?) AS steward_matches
                FROM ??""",
                Sql.names(table.columns()),
                isEarlier,
                table.rowHash(),
                table.returning().isEmpty() ? 0 : isEarlier,
                table.keyHash(),
                request.where().sql(),
                rows,
                table.finalIfMerged());
    }

    /** A TTL that rolls rows up leaves a row for each group in each partition. */
    private Sql isExpired() {
        var conditions = new ArrayList<>(List.of(Expiry.conditionOf(table.definition(), rule -> !rule.rollsUp())));
        for (Ttls.Rule rule :
                Ttls.removing(ParsedDefinition.of(table.definition()).clause("TTL"))) {
            if (rule.rollsUp()) {
                Sql group = Sql.of("toString(tuple(?))", Sql.foreign(String.join(", ", rule.groupKeys())));
                conditions.add(Sql.of(
                        "((?) AND (steward_partition, ?) IN (SELECT toString(_partition_id), ? FROM ?))",
                        Expiry.conditionOf(table.definition(), rule::equals),
                        group,
                        group,
                        copies.allLive()));
            }
        }
        return Sql.join(" OR ", conditions);
    }

    /** A key that looks unique in the whole table, and has gained a row in another partition, may be a row that was moved. */
    private Sql whereNothingIsGained(boolean moves, TableName rows) {
        if (table.isFolding() || history.tombstonesPurged()) {
            return new VanishedKeys(table, copies, history).verdict(rows);
        }
        return moves && table.isKeyWithinPartitions()
                ? Sql.of(
                        "if(steward_bare_key IN (SELECT steward_bare_key FROM ? WHERE NOT steward_earlier), 'AMBIGUOUS', 'MISSING')",
                        rows)
                : Sql.of("'MISSING'");
    }

    private Sql whereKeyLostAndGained(boolean unique) {
        if (table.hasVersions()) {
            return Sql.of(
                    "multiIf(steward_version_now < steward_version_then, 'MISSING', steward_version_now > steward_version_then OR steward_buried, 'NEWER', 'CHANGED')");
        }
        if (table.isReplacing()) {
            // Without a version, a later insert looks like an update. Filling a dropped column overwrites no value of
            // either.
            return Sql.of(table.returning().size() == table.compared().size() ? "'CHANGED'" : "'NEWER'");
        }
        if (request.isUndelete()) {
            // A masked row is known to have been deleted. It stays so if its unique key has been inserted again.
            return unique && sharedKeys == SharedKeys.NONE
                    ? Sql.of("'CHANGED'")
                    : Sql.of("if(steward_earlier, ?, 'ADDED')", (unique ? Verdict.AMBIGUOUS : Verdict.MISSING).name());
        }
        Sql unsure = Sql.of("if(steward_earlier, 'AMBIGUOUS', 'ADDED')");
        // Rows that are equal copies now may have differed in a column that has been dropped.
        return unique
                ? Sql.of(
                        "if(? AND steward_were_equal, 'CHANGED', ?)",
                        Sql.of(
                                table.returning().isEmpty()
                                        ? "steward_lost <= steward_gained"
                                        : "steward_lost = steward_gained"),
                        unsure)
                : unsure;
    }

    /** A key may have been deleted several times, so two masked rows alone do not show that it repeats. */
    private boolean isUnique(boolean withinPartitions, TableName oneSided) {
        if (request.isUndelete()) {
            return sharedKeys != SharedKeys.CERTAIN && !repeats(withinPartitions, copies.allLive(), local);
        }
        boolean hasOnlyLost = request.columns().isEmpty()
                && !local.exists(Sql.of("SELECT 1 FROM ? WHERE NOT steward_earlier LIMIT 1", oneSided));
        return !repeats(withinPartitions, Sql.of("?", copies.allEarlier()), local)
                && (hasOnlyLost || !repeats(withinPartitions, copies.allLive(), local));
    }

    /** Equal copies of one row, as a repeated insert leaves them, do not count. Most keys pass the first query, which reads only them. */
    private boolean repeats(boolean withinPartitions, Sql rows, Session session) {
        return occursTwice(table.quickKeyHash(withinPartitions), rows, session)
                && session.exists(Sql.of(
                        "SELECT 1 FROM (SELECT ? AS steward_key, ? AS steward_hash FROM ?) GROUP BY steward_key HAVING min(steward_hash) != max(steward_hash) LIMIT 1",
                        table.keyHash(withinPartitions),
                        RowDifference.hashOf(table.holder().definition()),
                        rows));
    }

    private static boolean occursTwice(Sql key, Sql rows, Session session) {
        return session.exists(Sql.of(
                "SELECT 1 FROM (SELECT ? AS steward_key FROM ?) GROUP BY steward_key HAVING count() > 1 LIMIT 1",
                key,
                rows));
    }

    private TableName store(Sql query) {
        TableName name = ScratchEngine.newTable();
        local.execute(Sql.of("CREATE TABLE ? ENGINE = MergeTree ORDER BY tuple() AS ?", name, query));
        return name;
    }
}
