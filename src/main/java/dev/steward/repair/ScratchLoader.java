package dev.steward.repair;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Failure;
import dev.steward.job.Parallel;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Copies both sides of a comparison into the scratch engine.
 *
 * @param unchanged the partitions that need not be read
 * @param started waits until the scratch engine has started, and gives its session
 */
record ScratchLoader(
        ComparedTable table,
        EarlierRows earlier,
        Set<String> unchanged,
        Session server,
        ScratchEngine scratch,
        Supplier<Session> started) {
    /** Copies all rows of the other partitions. */
    ScratchCopies copyAll() {
        TableName live = newTable();
        TableName then = ScratchEngine.newTable();
        List<Note> notes = loadEarlier(then);
        server.job().begin("Reading the live rows of " + table.name());
        RowCopy.between(
                server,
                liveRows(RowCopy.outside(unchanged)),
                Rows.storedColumns(table.holder().definition()),
                started.get(),
                live);
        return new ScratchCopies(then, then, live, Sql.of("?", live), notes);
    }

    /** Copies only those live rows whose buckets differ. */
    ScratchCopies copyDiffering(Buckets buckets) {
        TableName all = ScratchEngine.newTable();
        var notes = new ArrayList<Note>();
        List<Sql> sums = atOnce(
                () -> sumUpEarlier(buckets, all, notes),
                () -> buckets.sumUpLive(RowCopy.outside(unchanged), server, scratch));
        server.job().begin("Reading the live rows of " + table.name());
        Session local = started.get();
        Sql differs = buckets.differingBetween(sums.get(0), sums.get(1), local);
        Sql columns = Sql.names(table.columns());
        List<TableName> sides = atOnce(
                () -> filled(then -> local.execute(
                        Sql.of("INSERT INTO ? (?) SELECT ? FROM ? WHERE ?", then, columns, columns, all, differs))),
                () -> filled(live -> RowCopy.unordered(server, liveRows(differs), table.columns(), local, live)));
        Sql select = Sql.of("SELECT ?, _partition_id", columns);
        Sql allLive = Sql.of("(? FROM ? UNION ALL ? FROM ? WHERE NOT ?)", select, sides.get(1), select, all, differs);
        return new ScratchCopies(all, sides.get(0), sides.get(1), allLive, notes);
    }

    /** An empty table for the rows of either side. */
    TableName newTable() {
        TableName name = ScratchEngine.newTable();
        RowCopy.createScratch(name, table.scratchShape(false), started.get());
        return name;
    }

    private TableName filled(Consumer<TableName> filling) {
        TableName name = newTable();
        filling.accept(name);
        return name;
    }

    /** Makes the earlier rows readable under the given name. Few of them will be needed again, so they stay in their files where they can. */
    private Sql sumUpEarlier(Buckets buckets, TableName all, List<Note> notes) {
        EarlierRows.Fetched fetched =
                hasTheSameShape() ? earlier.fetch(unchanged, server).orElse(null) : null;
        Session local = started.get();
        if (fetched == null) {
            notes.addAll(loadEarlier(all));
            return buckets.sumUpEarlier(all, local);
        }
        notes.addAll(fetched.notes());
        local.execute(Sql.of("CREATE VIEW ? AS ?", all, fetched.query()));
        Sql sums = buckets.sumUpEarlier(all, local);
        long read = Buckets.rowsIn(sums, local);
        if (read != fetched.rows()) {
            throw new Failure(
                    "Steward expected " + Amounts.count(fetched.rows(), "row") + " of " + table.name() + " from "
                            + earlier.origin() + ", but found " + Amounts.number(read) + ".",
                    "Verify the backup.");
        }
        return sums;
    }

    /** The server works while this machine does. */
    private <T> List<T> atOnce(Supplier<T> here, Supplier<T> onServer) {
        return Parallel.map(List.of(here, onServer), 2, server.job(), Supplier::get);
    }

    private boolean hasTheSameShape() {
        return !table.match().hasRenames()
                && BareTable.of(earlier.definition()).isEquivalentTo(table.scratchShape(false));
    }

    private Sql liveRows(Sql condition) {
        return Sql.of("? WHERE ?", table.holder().name(), condition);
    }

    /** Creates the table. The earlier rows get the live table's column names, types and engine. */
    private List<Note> loadEarlier(TableName into) {
        Session local = started.get();
        if (hasTheSameShape()) {
            return earlier.loadInto(into, unchanged, local);
        }
        RowCopy.createScratch(into, table.scratchShape(true), table.scratchShape(false), local);
        TableName asSaved = ScratchEngine.newTable();
        var notes = new ArrayList<>(earlier.loadInto(asSaved, unchanged, local));
        ColumnMatch match = table.match();
        List<String> columns = table.columns().stream()
                .filter(column -> !match.added().contains(column))
                .toList();
        for (String column : match.retyped()) {
            String old = requireNonNull(match.earlierNames().get(column));
            String oldType =
                    requireNonNull(Rows.storedTypes(earlier.definition()).get(old));
            String type = requireNonNull(Rows.storedTypes(table.definition()).get(column));
            if (Rows.castChangesAny(Sql.of("?", asSaved), old, oldType, type, local)) {
                notes.add(Losses.note("Some values of " + column + " in the backup do not fit its new type, " + type
                        + ", and would come back changed."));
            }
        }
        List<String> oldNames = columns.stream()
                .map(column -> match.earlierNames().getOrDefault(column, column))
                .toList();
        Sql insert =
                Sql.of("INSERT INTO ? (?) SELECT ? FROM ?", into, Sql.names(columns), Sql.names(oldNames), asSaved);
        LosslessSettings.readingInOrder(local).execute(insert);
        local.execute(Sql.of("DROP TABLE ? SYNC", asSaved));
        return notes;
    }
}
