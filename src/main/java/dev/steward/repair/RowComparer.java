package dev.steward.repair;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.extract.ScratchEngine;
import dev.steward.extract.ScratchSpace;
import dev.steward.failure.Action;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.journal.Journal;
import dev.steward.restore.compare.OtherShard;
import dev.steward.restore.compare.OwnShard;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Mutation;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.HiddenRows;
import dev.steward.table.Replicas;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compares a live table with earlier rows. Both sides are copied into a scratch engine, so nothing is created on the server. */
record RowComparer(ScratchSpace space, Journal journal) {
    /** The engine starts while the backup is opened, and while the server is reached and asked about the table. */
    RowDiff compare(Supplier<CompareRequest> opening, Supplier<Server> server, Job job) {
        ScratchEngine scratch = space.engine();
        scratch.prepare(0, "Comparing rows", job);
        CompletableFuture<Void> starting = Parallel.inBackground(() -> scratch.session(job));
        try {
            CompareRequest request = opening.get();
            Session session = server.get().pinnedSession(job);
            job.begin("Comparing " + request.table());
            scratch.followZone(session.timeZone());
            if (request.options().ifPending() == RestoreOptions.IfPending.APPLY) {
                // The engine starts again, so that its mutations have the server's time zone too.
                Parallel.resultOf(starting);
                scratch.close();
            }
            return compare(request, scratch, starting, session);
        } catch (RuntimeException failure) {
            starting.exceptionally(alsoFailed -> null).join();
            scratch.close();
            throw failure;
        }
    }

    private RowDiff compare(
            CompareRequest request, ScratchEngine scratch, CompletableFuture<Void> starting, Session session) {
        Job job = session.job();
        FoundTable owner = FoundTable.at(request.table(), session)
                .filter(FoundTable::attached)
                .orElseThrow(() -> new Refusal(
                        "There is no table " + request.table() + " on the server.",
                        Remedy.of("If it was dropped, undrop it or restore it.", Action.UNDROP)));
        FoundTable holder = owner.definition().kind() == ObjectKind.MATERIALIZED_VIEW && Rows.areIn(owner.definition())
                ? owner.holder(session)
                : owner;
        Replicas.requireCurrentOrReadOnly(List.of(holder), session);
        Backup backup = request.backup();
        EarlierRows earlier = backup == null
                ? new MaskedRows(holder, session)
                : savedRowsOf(owner, backup, request.options(), scratch, session);
        ComparedTable table = ComparedColumns.chosenIn(owner, holder, earlier.definition(), request, session);
        if (HiddenRows.mayBeIn(holder.name(), table.isInParts(), session)) {
            throw new Refusal(
                    "A row policy hides rows of " + table.name() + " from user "
                            + session.server().info().user() + ". They would look missing.",
                    "Connect as a user who can read all its rows.");
        }

        // This is asked first, because a mutation that ends later may change rows that have been read.
        List<String> mutating = table.isInParts() ? Mutation.underWayOn(holder.name(), session) : List.of();
        List<Partition> partitions = Partition.allOf(holder.name(), session)
                .filter(any -> table.isInParts())
                .orElse(List.of());
        Set<String> unchanged = earlier.unchangedIn(table, partitions, session);
        List<Partition> changed = partitions.stream()
                .filter(partition -> !unchanged.contains(partition.id()))
                .toList();
        scratch.prepare(4 * changed.stream().mapToLong(Partition::bytes).sum(), "Comparing " + table.name(), job);

        Function<Job, Session> local = watching -> {
            Parallel.resultOf(starting);
            return table.readingFinal(ReplaySettings.applyTo(LosslessSettings.writing(scratch.session(watching))))
                    .preferring(DifferenceSearch.BOUNDED);
        };
        var loader = new ScratchLoader(table, earlier, unchanged, session, scratch, () -> local.apply(job));
        if (!request.where().isAll()) {
            requireValid(request.where(), table.columns(), loader.newTable(), local.apply(job));
        }
        ScratchCopies copies = Buckets.of(table, changed)
                .filter(any -> backup != null)
                .map(loader::copyDiffering)
                .orElseGet(loader::copyAll);
        job.begin("Comparing the rows of " + table.name());
        PartitionHistory history = earlier.historyOf(table, partitions, session);
        SharedKeys sharedKeys = backup == null
                ? SharedKeys.underTheMask(table, MaskedRows.partitionsAmong(partitions), session)
                : SharedKeys.NONE;
        var search = new DifferenceSearch(copies, table, request, history, sharedKeys, local.apply(job), session);
        DifferingRows differing = search.run();
        var sides = new RowDiff.Sides(copies, differing, partitions, unchanged, mutating);
        if (backup == null) {
            long putBack = EarlierRepairs.of(table.name(), journal, session).rowsPutBackAt(sides.mutation());
            search.addEqualRows(differing, putBack);
        }
        return new RowDiff(request, table, earlier, sides, session.serverId(), local, scratch);
    }

    private static BackupRows savedRowsOf(
            FoundTable table, Backup whole, RestoreOptions options, ScratchEngine scratch, Session session) {
        Backup backup = OwnShard.in(whole, session);
        OtherShard.requireIntended(backup, table.name(), table.definition(), options, session);
        return BackupRows.of(backup, backup.nameOf(table.name(), table.uuid()), options, scratch);
    }

    private static void requireValid(RowFilter where, List<String> columns, TableName empty, Session local) {
        try {
            // Other virtual columns, such as _part, would describe the copy in the scratch engine.
            local.exists(
                    Sql.of("SELECT ? FROM (SELECT ?, _partition_id FROM ?)", where.sql(), Sql.names(columns), empty));
        } catch (ServerFailure failure) {
            throw new BadInput(
                    "The condition cannot be used. " + reasonOf(failure),
                    "It may use the table's stored columns and ClickHouse's own functions.");
        }
    }

    /** Without the query around the condition, which the user has never seen. */
    private static String reasonOf(ServerFailure failure) {
        String reason =
                failure.detail().lines().findFirst().orElse("").replaceFirst("^Code: \\d+\\. DB::Exception: ", "");
        return reason.startsWith("Syntax error")
                ? "It has a syntax error."
                : reason.replaceFirst("[.:]? [Ii]n scope .*", ".");
    }
}
