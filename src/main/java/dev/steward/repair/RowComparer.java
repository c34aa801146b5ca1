package dev.steward.repair;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Row;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.HiddenRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Compares a live table with earlier rows. Both sides are copied into a scratch engine, so nothing is created on the server. */
record RowComparer(ScratchSpace space) {
    RowDiff compare(CompareRequest request, Server server, Job job) {
        job.begin("Comparing " + request.table());
        ScratchEngine scratch = space.engine();
        try {
            return compare(request, scratch, server.pinnedSession(job));
        } catch (RuntimeException failure) {
            scratch.close();
            throw failure;
        }
    }

    private static RowDiff compare(CompareRequest request, ScratchEngine scratch, Session session) {
        Job job = session.job();
        FoundTable owner = FoundTable.at(request.table(), session)
                .filter(FoundTable::attached)
                .orElseThrow(() -> new Refusal(
                        "There is no table " + request.table() + " on the server.",
                        Remedy.of("If it was dropped, undrop it or restore it.", Action.UNDROP)));
        FoundTable holder = owner.definition().kind() == ObjectKind.MATERIALIZED_VIEW && Rows.areIn(owner.definition())
                ? owner.holder(session)
                : owner;
        Backup backup = request.backup();
        EarlierRows earlier = backup == null
                ? new MaskedRows(holder, session)
                : BackupRows.of(backup, request.table(), request.options(), scratch);
        ComparedTable table = ComparedTable.of(owner, holder, earlier.definition(), request, session);
        if (HiddenRows.mayBeIn(
                new LiveSchema(session).object(holder.name()).orElseThrow(), table.isInParts(), session)) {
            throw new Refusal(
                    "A row policy hides rows of " + table.name() + " from user "
                            + session.server().info().user() + ". They would look missing.",
                    "Connect as a user who can read all its rows.");
        }
        CompletableFuture<Session> starting = CompletableFuture.supplyAsync(() -> scratch.session(job));
        List<Partition> partitions = Partition.allOf(holder.name(), session)
                .filter(any -> table.isInParts())
                .orElse(List.of());
        Set<String> unchanged;
        try {
            unchanged = earlier.unchangedIn(table, partitions, session);
        } finally {
            Parallel.resultOf(starting);
        }
        scratch.prepare(
                4
                        * partitions.stream()
                                .filter(partition -> !unchanged.contains(partition.id()))
                                .mapToLong(Partition::bytes)
                                .sum(),
                "Comparing " + table.name(),
                job);
        String zone = session.list(Sql.of("SELECT serverTimeZone()"), Row::firstString)
                .get(0);
        Function<Job, Session> local = watching -> table.readingFinal(
                        ReplaySettings.applyTo(LosslessSettings.writing(scratch.session(watching))))
                .preferring(DifferenceSearch.BOUNDED)
                .preferring(Map.of("session_timezone", zone));
        TableName then = ScratchEngine.newTable();
        TableName now = ScratchEngine.newTable();

        RowCopy.createScratch(now, table.scratchShape(false), local.apply(job));
        requireValid(request.where(), now, local.apply(job));

        List<Note> notes = load(earlier, unchanged, then, table, local.apply(job));
        job.begin("Reading the live rows of " + table.name());
        RowCopy.between(
                session,
                Sql.of("? WHERE ?", holder.name(), RowCopy.outside(unchanged)),
                Rows.storedColumns(holder.definition()),
                local.apply(job),
                now);
        job.begin("Comparing the rows of " + table.name());
        DifferingRows differing = new DifferenceSearch(
                        then,
                        now,
                        table,
                        request,
                        earlier.onlyInsertedInto(table, partitions),
                        local.apply(job),
                        session)
                .run();
        return new RowDiff(
                request,
                table,
                earlier,
                new RowDiff.Sides(then, differing, partitions, unchanged),
                notes,
                session.serverId(),
                local,
                scratch);
    }

    /** Creates the table. The earlier rows get the live table's column names, types and engine. */
    private static List<Note> load(
            EarlierRows earlier, Set<String> unchanged, TableName into, ComparedTable table, Session local) {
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
            String type = requireNonNull(Rows.storedTypes(table.definition()).get(column));
            if (Rows.castChangesAny(
                    Sql.of("?", asSaved),
                    old,
                    requireNonNull(Rows.storedTypes(earlier.definition()).get(old)),
                    type,
                    local)) {
                notes.add(Losses.note("Some values of " + column + " in the backup do not fit its new type, " + type
                        + ", and would come back changed."));
            }
        }
        LosslessSettings.readingInOrder(local)
                .execute(Sql.of(
                        "INSERT INTO ? (?) SELECT ? FROM ?",
                        into,
                        Sql.names(columns),
                        Sql.names(columns.stream()
                                .map(column -> match.earlierNames().getOrDefault(column, column))
                                .toList()),
                        asSaved));
        local.execute(Sql.of("DROP TABLE ? SYNC", asSaved));
        return notes;
    }

    private static void requireValid(RowFilter where, TableName empty, Session local) {
        try {
            local.list(Sql.of("SELECT ? FROM ?", where.sql(), empty), row -> true);
        } catch (ServerFailure failure) {
            throw new BadInput(
                    "The condition cannot be used. "
                            + failure.detail().lines().findFirst().orElse("").replaceFirst(" [Ii]n scope .*", ""),
                    "It may use the table's stored columns and ClickHouse's own functions.");
        }
    }
}
