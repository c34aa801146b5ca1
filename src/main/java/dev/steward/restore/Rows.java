package dev.steward.restore;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.schema.Anatomy;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.TableEngine;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.stream.Stream;

/** What a restore must know of a live table's rows. */
final class Rows {
    private Rows() {}

    static boolean areIn(Definition definition) {
        return TableEngine.of(definition).storesRows();
    }

    /** Whether a count stays true: no merge and no TTL takes rows away. */
    static boolean areKeptAsInserted(Definition definition) {
        return TableEngine.of(definition).plainName().matches("MergeTree|.*Log|Memory")
                && Anatomy.of(definition).clause("TTL").isEmpty();
    }

    /** A materialized view's inner table can be read even while the view is detached. */
    static TableName holderOf(TableName name, Definition definition) {
        return definition.kind() == ObjectKind.MATERIALIZED_VIEW && !definition.isRefreshable()
                ? new TableName(name.database(), InnerTables.nameFor(name.table(), definition.uuid()))
                : name;
    }

    static long count(TableName table, Session session) {
        return session.patiently()
                .list(Sql.of("SELECT toInt64(count()) AS rows FROM ?", table), row -> row.number("rows"))
                .get(0);
    }

    /** Changes with every insert, and not with a merge. Empty for what stores no rows. */
    static String mark(TableName table, Definition definition, Session session) {
        if (!TableEngine.of(definition).isMergeTree()) {
            return areIn(definition) ? String.valueOf(count(table, session)) : "";
        }
        Sql blocks = Sql.of(
                "SELECT toString(sum(newest)) AS mark FROM (SELECT max(max_block_number + 1) AS newest FROM system.parts WHERE database = ? AND table = ? AND active GROUP BY partition_id)",
                table.database(),
                table.table());
        return session.list(blocks, row -> row.string("mark")).get(0);
    }

    /** There and back, and for whole numbers also there alone: -1 becomes 255 and then -1 again. */
    static boolean castChangesAny(TableName table, String column, String from, String to, Session session) {
        Sql value = Sql.name(column);
        boolean whole = Stream.of(from, to).allMatch(type -> type.matches("(\\w+\\()*U?Int\\d+\\)*"));
        Sql cast = whole ? Sql.of("CAST(?, ?)", value, to) : Sql.of("CAST(CAST(?, ?), ?)", value, to, from);
        try {
            return session.patiently()
                    .first(
                            Sql.of(
                                    "SELECT 1 FROM ? WHERE toString(tuple(?)) != toString(tuple(?)) LIMIT 1",
                                    table,
                                    value,
                                    cast),
                            row -> true)
                    .isPresent();
        } catch (ServerFailure failure) {
            if (failure.kind() != ServerFailure.Kind.REJECTED) {
                throw failure;
            }
            return true;
        }
    }
}
