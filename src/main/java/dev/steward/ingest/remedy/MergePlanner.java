package dev.steward.ingest.remedy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.steward.clickhouse.Server;
import dev.steward.clickhouse.Session;
import dev.steward.failure.BadInput;
import dev.steward.failure.Refusal;
import dev.steward.ingest.health.Health;
import dev.steward.ingest.health.RowCounts;
import dev.steward.ingest.health.ScanLimits;
import dev.steward.ingest.health.Scanner;
import dev.steward.ingest.table.CdcTable;
import dev.steward.ingest.table.CdcTables;
import dev.steward.job.Job;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Plan;
import dev.steward.journal.Reversal;
import dev.steward.journal.Step;
import dev.steward.journal.facts.CdcFacts;
import dev.steward.rows.Partition;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Plans the merging of partitions that have duplicates waiting. */
public final class MergePlanner {

    private MergePlanner() {}

    /**
     * Scans the table again, because the plan must say how many rows will be removed permanently. If no partition is
     * given, merges every partition that has duplicates waiting.
     */
    public static Plan plan(TableName name, List<String> partitionIds, ScanLimits limits, Server server, Job job) {
        CdcTable table = CdcTables.named(name, server.session(job));
        requireMergeable(table);
        Health health = new Scanner(server.session(job), limits).scan(table);
        requirePartitions(health, partitionIds);
        job.begin("Planning the merge");
        Session session = server.pinnedSession(job);
        Map<String, Long> sizes = Partition.allOf(table.name(), session).orElse(List.of()).stream()
                .collect(toMap(Partition::id, Partition::bytes));
        double bytesPerRow =
                (double) table.size().bytes() / Math.max(1, table.size().rows());
        var steps = new ArrayList<MergePartition>();
        for (Health.PartitionCounts partition : health.partitions()) {
            if (partitionIds.isEmpty() ? partition.counts().waiting() > 0 : partitionIds.contains(partition.id())) {
                long estimate = (long) (bytesPerRow * partition.counts().rows());
                long bytes = Math.max(1, sizes.getOrDefault(partition.id(), estimate));
                steps.add(new MergePartition(table, partition, bytes, limits));
            }
        }
        return new Plan(
                "Merge " + table.name(), session.serverId(), List.copyOf(steps), notesOn(health, steps, session));
    }

    /** Sums up the duplicates before and after a merge. The text is empty for other kinds of journal entry. */
    public static String outcomeOf(JournalEntry entry) {
        List<CdcFacts.MergePartition> counted = entry.factsOf(CdcFacts.MergePartition.class)
                .filter(facts -> facts.after() != null)
                .toList();
        long before =
                counted.stream().mapToLong(CdcFacts.MergePartition::before).sum();
        long after = counted.stream()
                .mapToLong(facts -> requireNonNull(facts.after()))
                .sum();
        return counted.isEmpty()
                ? ""
                : "Duplicates waiting for a merge: " + Amounts.number(before) + " before, " + Amounts.number(after)
                        + " after.";
    }

    /** Refuses, so that undoing the latest entry does not skip the merge and undo an earlier change by surprise. */
    public static Reversal reversal() {
        return new Reversal(CdcFacts.MergePartition.class, (entry, session, job) -> {
            throw new Refusal(
                    "A merge cannot be undone: the older versions that it removed are gone.",
                    "To undo an earlier change, choose its journal entry.");
        });
    }

    private static void requireMergeable(CdcTable table) {
        TableName name = table.name();
        if (!table.isUpsert()) {
            throw new Refusal(
                    name + " is an append table, so a merge removes no rows from it.",
                    "To hide its duplicates, create a view of current rows.");
        }
        if (table.isMeltanoTable()) {
            throw new Refusal(
                    name
                            + " is Meltano's table. A merge would discard earlier states, or could let two writers hold the same lock.",
                    "Let the server merge this table by itself.");
        }
        if (table.key().isEmpty()) {
            throw new Refusal(
                    name + " has ORDER BY tuple(), so a merge would keep one row of each partition.",
                    "Copy its rows into a table that is sorted by the source's key.");
        }
    }

    private static void requirePartitions(Health health, List<String> partitionIds) {
        TableName name = health.table().name();
        List<String> known =
                health.partitions().stream().map(Health.PartitionCounts::id).toList();
        for (String id : partitionIds) {
            if (!known.contains(id)) {
                throw new BadInput(
                        name + " has no partition with the ID " + id + ".",
                        known.isEmpty() ? "The table is empty." : "Its partition IDs are " + Amounts.some(known) + ".");
            }
        }
    }

    private static List<Note> notesOn(Health health, List<MergePartition> steps, Session session) {
        var notes = new ArrayList<Note>();
        if (steps.isEmpty()) {
            notes.add(Note.info("No duplicates are waiting for a merge."));
        } else {
            long bytes = steps.stream().mapToLong(Step::bytes).sum();
            notes.add(Note.warning("A merge cannot be undone. It removes " + (health.isEstimate() ? "about " : "")
                    + Amounts.count(
                            steps.stream().mapToLong(MergePartition::waiting).sum(), "older version")
                    + " permanently, as a background merge would do later"
                    + (health.table().engine().hasTtl() ? ", and applies the table's TTL." : ".")));
            long largest = steps.stream().mapToLong(Step::bytes).max().orElseThrow();
            Note unchecked = Note.warning(
                    "The merge rewrites about " + Amounts.bytes(bytes)
                            + ". Free disk space was not checked, because this user needs SELECT on system.disks and system.parts.");
            Optional<FreeSpace> space = FreeSpace.of(health.table(), session);
            notes.add(space.map(room -> room.noteOn(bytes, largest)).orElse(unchecked));
        }
        var staying = new StringJoiner(" ");
        if (health.total().stranded() > 0) {
            staying.add("Duplicates that span partitions stay: " + health.formatted(RowCounts::stranded) + ".");
        }
        if (health.total().tombstones() > 0) {
            staying.add("Tombstones stay, because removing them would make older rows visible again.");
        }
        if (staying.length() > 0) {
            notes.add(Note.info(staying.toString()));
        }
        return notes;
    }
}
