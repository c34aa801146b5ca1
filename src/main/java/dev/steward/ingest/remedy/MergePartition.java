package dev.steward.ingest.remedy;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.Scanner;
import dev.steward.ingest.table.CdcErrors;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.CdcFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.PartName;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Merges one partition, and counts its duplicates afterwards. */
final class MergePartition implements Step {

    private static final Duration POLL = Duration.ofMillis(250);

    private final CdcTable table;
    private final Health.PartitionCounts partition;
    private final long bytes;
    private final ScanLimits limits;

    /** The partition's parts just before the merge. */
    private @Nullable List<String> parts;

    MergePartition(CdcTable table, Health.PartitionCounts partition, long bytes, ScanLimits limits) {
        this.table = table;
        this.partition = partition;
        this.bytes = bytes;
        this.limits = limits;
    }

    @Override
    public String description() {
        return "Merge " + (table.partitionKey().isEmpty() ? "" : "partition " + partition.label() + " of ")
                + table.name()
                + ": " + Amounts.count(waiting(), "duplicate") + " in "
                + Amounts.count(partition.counts().rows(), "row");
    }

    /** Without the setting, a server that cannot merge now reports success. */
    @Override
    public Sql sql() {
        return Sql.of(
                "OPTIMIZE TABLE ? PARTITION ID ? FINAL SETTINGS optimize_throw_if_noop = 1",
                table.name(),
                partition.id());
    }

    @Override
    public StepFacts facts() {
        return new CdcFacts.MergePartition(partition.id(), waiting(), null);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("OPTIMIZE ON ?", table.name()));
        CdcTables.requireUnchanged(table, session);
        FreeSpace.of(table, session).ifPresent(room -> room.require(bytes));
    }

    @Override
    public Optional<String> displaces() {
        return Optional.of(table.name().toString());
    }

    @Override
    public boolean canBeUndone() {
        return false;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public String afterInterruption() {
        return "A merge that has started may continue on the server. Afterwards the partition is either unchanged or fully merged.";
    }

    @Override
    public void apply(Session session) {
        parts = partsNow(session);
        var over = new AtomicBoolean();
        Runnable merge = () -> {
            try {
                session.patiently()
                        .preferring(Map.of("optimize_skip_merged_partitions", "0", "alter_sync", "1"))
                        .execute(sql());
            } catch (ServerFailure failure) {
                throw CdcErrors.explained(failure);
            } finally {
                over.set(true);
            }
        };
        Runnable watching = () -> watch(session.server().session(session.job()), over);
        Parallel.forEach(List.of(merge, watching), 2, Job.unwatched(), Runnable::run);
    }

    /** Leaves out rows that were inserted after the merge started, because the merge could not remove them. */
    @Override
    public Optional<Effect> readBack(Session session) {
        List<String> before = parts;
        if (before == null || (!before.isEmpty() && partsNow(session).containsAll(before))) {
            return Optional.empty();
        }
        long lastBlock = before.stream()
                .map(PartName::parse)
                .flatMap(Optional::stream)
                .mapToLong(PartName::lastBlock)
                .max()
                .orElse(0);
        Sql merged = Sql.of(
                "_partition_id = ? AND toInt64OrZero(splitByChar('_', _part)[2]) <= ?", partition.id(), lastBlock);
        long left = new Scanner(session.server().session(session.job()), limits)
                .scan(table, merged, partition.counts().rows())
                .total()
                .waiting();
        var shortfall = new Failure(
                "Partition " + partition.label() + " still has " + Amounts.count(left, "duplicate") + ".",
                "Merge it again when the server is less busy.");
        var facts = new CdcFacts.MergePartition(partition.id(), waiting(), left);
        return Optional.of(new Effect(facts, "", left == 0 ? null : shortfall));
    }

    long waiting() {
        return partition.counts().waiting();
    }

    /** Reads the part names from the table itself, which needs no grant on {@code system.parts}. */
    private List<String> partsNow(Session session) {
        return session.patiently()
                .strings(Sql.of(
                        "SELECT DISTINCT toString(_part) AS _steward_part FROM ? WHERE _partition_id = ?",
                        table.name(),
                        partition.id()));
    }

    private void watch(Session session, AtomicBoolean over) {
        Sql query = Sql.of(
                "SELECT toInt64(least(max(progress), 1) * ?) AS done FROM system.merges WHERE database = ? AND table = ? AND partition_id = ?",
                bytes,
                table.name().database(),
                table.name().table(),
                partition.id());
        Job job = session.job();
        long shown = 0;
        try {
            while (!over.get()) {
                long done = Math.max(
                        shown, session.first(query, row -> row.number("done")).orElse(0L));
                job.advance(done - shown);
                shown = done;
                for (long start = System.nanoTime(); !over.get() && System.nanoTime() - start < POLL.toNanos(); ) {
                    job.pause();
                }
            }
        } catch (Failure progressUnavailable) {
            // Only the progress bar is lost. The merge continues, and notices a cancel by itself.
        }
        job.advance(bytes - shown);
    }
}
