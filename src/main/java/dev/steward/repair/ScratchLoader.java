package dev.steward.repair;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.ScratchEngine;
import dev.steward.job.Parallel;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * Copies both sides of a comparison into the scratch engine.
 *
 * @param unchanged the partitions that need not be read
 */
record ScratchLoader(ComparedTable table, EarlierRows earlier, Set<String> unchanged, Session server, Session local) {
    /** Copies all rows of the other partitions. The table for the live rows exists already. */
    ScratchCopies copyAll(TableName live) {
        TableName then = ScratchEngine.newTable();
        List<Note> notes = loadEarlier(then);
        server.job().begin("Reading the live rows of " + table.name());
        RowCopy.between(
                server,
                liveRows(RowCopy.outside(unchanged)),
                Rows.storedColumns(table.holder().definition()),
                local,
                live);
        return new ScratchCopies(then, then, live, Sql.of("?", live), notes);
    }

    /** Copies only those live rows whose buckets differ. */
    ScratchCopies copyDiffering(Buckets buckets, TableName live) {
        TableName all = ScratchEngine.newTable();
        var notes = new ArrayList<Note>();
        TableName sums = meanwhile(
                () -> notes.addAll(loadEarlier(all)),
                () -> buckets.sumUpLive(RowCopy.outside(unchanged), server, local));
        server.job().begin("Reading the live rows of " + table.name());
        Sql differs = buckets.differingBetween(all, sums, local);
        Sql columns = Sql.names(table.columns());
        TableName then = ScratchEngine.newTable();
        RowCopy.createScratch(then, table.scratchShape(false), local);
        meanwhile(
                () -> local.execute(
                        Sql.of("INSERT INTO ? (?) SELECT ? FROM ? WHERE ?", then, columns, columns, all, differs)),
                () -> RowCopy.unordered(server, liveRows(differs), table.columns(), local, live));
        Sql select = Sql.of("SELECT ?, _partition_id", columns);
        Sql allLive = Sql.of("(? FROM ? UNION ALL ? FROM ? WHERE NOT ?)", select, live, select, all, differs);
        return new ScratchCopies(all, then, live, allLive, notes);
    }

    /** The server works while this machine does. */
    private <T> T meanwhile(Runnable here, Supplier<T> onServer) {
        var result = new AtomicReference<T>();
        Parallel.forEach(List.<Runnable>of(here, () -> result.set(onServer.get())), 2, server.job(), Runnable::run);
        return requireNonNull(result.get());
    }

    private Sql liveRows(Sql condition) {
        return Sql.of("? WHERE ?", table.holder().name(), condition);
    }

    /** Creates the table. The earlier rows get the live table's column names, types and engine. */
    private List<Note> loadEarlier(TableName into) {
        if (!table.match().hasRenames()
                && BareTable.of(earlier.definition()).isEquivalentTo(table.scratchShape(false))) {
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
