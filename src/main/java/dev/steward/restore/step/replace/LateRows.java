package dev.steward.restore.step.replace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.PartList;
import dev.steward.rows.RowDifference;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.TableEngine;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the rows in a replacement's old table that its baseline does not account for, and makes them ready for the live table. */
final class LateRows {
    private final Replacement replacement;
    private final WorkTables work;
    private final TableName name;
    private final FoundTable old;
    private final Definition live;
    private final Session session;
    private final List<String> columns;

    LateRows(Replacement replacement, FoundTable old, Definition live, Session session) {
        this.replacement = replacement;
        this.old = old;
        this.live = live;
        this.session = session;
        work = replacement.work();
        name = replacement.names().name();
        columns = Rows.sharedColumns(old.definition(), live);
    }

    /** Builds {@link WorkTables#late} if there are any. Returns why they cannot be carried, if that is so. */
    Optional<String> collect() {
        List<FoundTable> baseline = replacement.baseline().stream()
                .flatMap(table -> FoundTable.at(table, session).stream())
                .toList();
        baseline.forEach(table -> table.attach(OnCluster.NONE, session));
        PartList parts = PartList.of(old.name(), List.of(), session);
        List<TableName> known = baseline.stream().map(FoundTable::name).toList();
        var difference = new RowDifference(old.name(), old.definition(), List.of(), known, session);
        long rows = difference.count();
        Optional<String> obstacle = obstacle(difference, rows, parts);
        if (obstacle.isPresent() || rows == 0) {
            return obstacle;
        }
        WorkTables.drop(List.of(work.carried()), session);
        work.build(
                work.carried(),
                WorkTables.shapeFor(live, session),
                copy -> {
                    difference.copyInto(copy, columns);
                    if (Rows.count(copy, session) != rows
                            || !parts.parts()
                                    .equals(PartList.of(old.name(), List.of(), session)
                                            .parts())) {
                        throw new Failure(
                                old.name() + " changed while the later rows of " + name + " were read from it.",
                                Remedy.of("Once its mutations are done, finish the restore.", Action.RECOVER));
                    }
                },
                session);
        work.build(
                work.late(),
                WorkTables.movableShapeFor(live, session),
                late -> {
                    Sql insert = WorkTables.inserting(work.carried(), late, Rows.storedColumns(live));
                    WorkTables.copying(session)
                            .preferring(Map.of("transform_null_in", "1"))
                            .execute(Sql.of("??", insert, unlessRewritten()));
                },
                session);
        return Optional.empty();
    }

    private Optional<String> obstacle(RowDifference difference, long rows, PartList parts) {
        boolean kept = replacement.liveRows() == ReplacementFacts.LiveRows.KEPT;
        boolean mutated = replacement.isSwap()
                && replacement.hasSnapshot()
                && parts.lastMutation()
                        > replacement.snapshot().signature(session).mutation();
        if ((kept && mutated) || (rows > difference.surplus() && !explainsMissingRows(rows, kept, mutated))) {
            return Optional.of(
                    "Rows of the old " + name
                            + " were changed or deleted during the work, so the rows that were inserted meanwhile cannot be told from them.");
        }
        if (rows == 0) {
            return Optional.empty();
        }
        String arrived = Amounts.count(rows, "row") + " reached the old " + name + " during the work";
        if (columns.isEmpty()) {
            return Optional.of(arrived + ", and the restored table has none of their columns.");
        }
        if (!live.isMergeTree() && new Dependents(session, Set.of()).anyFiresOn(ObjectId.of(name))) {
            return Optional.of(
                    arrived + ", and its materialized views would process them twice if they were inserted again.");
        }
        return replacement.acceptsLoss()
                ? Optional.empty()
                : columns.stream()
                        .filter(column -> isChangedByCast(column, difference))
                        .findFirst()
                        .map(column ->
                                arrived + ", and the restored type of " + column + " would change their values.");
    }

    /** Rows that have only been deleted do no harm, but a changed row would be mistaken for a newly inserted one. */
    private boolean explainsMissingRows(long rows, boolean kept, boolean mutated) {
        boolean expire = replacement.outgoing().hasTtls();
        boolean onlyDeleted =
                !Rows.areMerged(old.definition()) && !replacement.outgoing().changesValues();
        return (!mutated && CarryLateRows.findsWinners(replacement, old.definition()))
                || (onlyDeleted && ((!mutated && (expire || !replacement.hasSnapshot())) || (rows == 0 && !kept)));
    }

    private boolean isChangedByCast(String column, RowDifference difference) {
        String from = requireNonNull(Rows.storedTypes(old.definition()).get(column));
        String to = requireNonNull(Rows.storedTypes(live).get(column));

        return !from.equals(to)
                && difference.queries().stream()
                        .anyMatch(query -> Rows.castChangesAny(Sql.of("(?)", query), column, from, to, session));
    }

    /**
     * Of two rows with one key and version the later insert wins, and a carried row would count as the later one. So it stays
     * out if its key has been written again since the old rows left.
     */
    private Sql unlessRewritten() {
        List<String> sorting = ParsedDefinition.of(live).keyOf("ORDER BY");
        if (!Rows.areReplaced(live) || sorting.isEmpty()) {
            return Sql.of("");
        }
        Sql key = Sql.foreign(Stream.concat(
                        sorting.stream(),
                        TableEngine.of(live).ownArguments().stream().limit(1))
                .collect(joining(", ")));
        Sql carried = Sql.of("(?) IN (SELECT ? FROM ?)", key, key, work.carried());
        Sql hash = RowDifference.hashOf(live);
        Sql restored = Sql.of("SELECT ? FROM ? WHERE ?", hash, work.restored(), carried);
        Sql newer = Sql.of("? WHERE ? AND ? NOT IN (?)", replacement.holder(), carried, hash, restored);
        return Sql.of(" WHERE (_partition_id, ?) NOT IN (SELECT _partition_id, ? FROM ?)", key, key, newer);
    }
}
