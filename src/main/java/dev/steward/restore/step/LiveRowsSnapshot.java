package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.rows.Mutation;
import dev.steward.rows.PartList;
import dev.steward.rows.PartName;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A copy of the rows that a live table had when a change was confirmed. Whatever else it has later was inserted during the work.
 *
 * @param partitions none for all
 */
public record LiveRowsSnapshot(WorkTables work, TableName table, List<String> partitions) {
    /** What shows, without reading the rows of a MergeTree table, whether it has been written to. It is the copy's comment. */
    public record Signature(String inserts, long mutation) {
        /** Empty where the step did not get to record it. */
        public static Optional<Signature> recordedIn(ReplacementFacts facts) {
            return Optional.ofNullable(facts.mutation()).map(mutation -> new Signature(facts.inserts(), mutation));
        }

        public static Signature of(FoundTable table, List<String> partitions, Session session) {
            if (!table.definition().isMergeTree()) {
                return new Signature(Rows.signature(table.name(), table.definition(), session), 0);
            }
            PartList parts = PartList.of(table.name(), partitions, session);
            return new Signature(parts.insertsSignature(), parts.lastMutation());
        }
    }

    /** What a table had when a plan was made: its parts, or for another engine the number of its rows. */
    public record AtPlanning(PartList parts, long rows) {}

    /** What was written after the plan was made stays out of it. It does nothing if it has been taken. */
    void take(@Nullable AtPlanning planned, MergePause pause, Session session) {
        FoundTable live = FoundTable.required(table, session);
        Consumer<TableName> filling = copy -> {
            Signature signature = live.definition().isMergeTree()
                    ? link(live, copy, planned, pause, session)
                    : copyRows(live, copy, planned, session);
            session.execute(
                    Sql.of("ALTER TABLE ? MODIFY COMMENT ?", copy, signature.mutation + " " + signature.inserts));
        };
        work.build(work.snapshot(), WorkTables.shapeFor(live.definition(), session), filling, session);
    }

    public void retake(MergePause pause, Session session) {
        WorkTables.drop(List.of(work.snapshot()), session);
        take(null, pause, session);
    }

    public Signature signature(Session session) {
        String[] fields = WorkTables.commentOf(work.snapshot(), session).split(" ", 2);
        return new Signature(fields[1], Long.parseLong(fields[0]));
    }

    /** Whether the live table still has each of these parts, neither merged nor changed. */
    public boolean isIntactIn(PartList live, Session session) {
        return PartList.of(work.snapshot(), List.of(), session).minus(live).isEmpty();
    }

    private Signature link(
            FoundTable live, TableName copy, @Nullable AtPlanning planned, MergePause pause, Session session) {
        PartList all = PartList.of(table, partitions, session);
        Set<String> newer = Set.copyOf(
                planned == null ? List.of() : all.insertedSince(planned.parts).names());
        PartList old = all.withoutPatches().where(part -> !newer.contains(part.name()));
        if (all.equals(all.withoutPatches())) {
            linkOnly(old, live, copy, session);
            return new Signature(old.insertsSignature(), all.lastMutation());
        }
        PartList patched = applyPatches(pause, session);
        Map<String, Long> last = (planned == null ? patched : old).lastBlocks();
        PartList whole = patched.where(part -> part.lastBlock() <= last.getOrDefault(part.partition(), -1L));
        linkOnly(whole, live, copy, session);
        Sql insert = WorkTables.inserting(table, copy, Rows.storedColumns(live.definition()));
        String older = "? WHERE _partition_id = ? AND _block_number <= ? AND ? >= ?";
        // Merges ran meanwhile. A table that takes lightweight updates knows the block of each row, so they can be
        // taken apart.
        for (PartList.Part part : patched.parts()) {
            long end = last.getOrDefault(part.partition(), -1L);
            if (part.firstBlock() <= end && end < part.lastBlock()) {
                WorkTables.copying(session)
                        .execute(Sql.of(older, insert, part.partition(), end, PartName.LAST_BLOCK, part.firstBlock()));
            }
        }
        return new Signature((planned == null ? patched : old).insertsSignature(), patched.lastMutation());
    }

    /** The server links no part that a lightweight update is waiting for. Applying one changes no value, and needs the merges to run. */
    private PartList applyPatches(MergePause pause, Session session) {
        pause.release(table, session);
        Mutation.run(Sql.of("ALTER TABLE ? APPLY PATCHES", table), table, session);
        pause.start(MergePause.isPossible(table, session) ? Set.of(table) : Set.of(), session);
        return PartList.of(table, partitions, session);
    }

    private void linkOnly(PartList parts, FoundTable live, TableName copy, Session session) {
        WorkTables.copy(table, live.definition(), parts.partitions(), copy, session);
        PartList linked = PartList.of(copy, List.of(), session);
        if (parts.withoutPatches().minus(linked).isEmpty()) {
            linked.minus(parts.withoutPatches())
                    .names()
                    .forEach(part -> session.preferring(WorkTables.NO_DROP_LIMITS)
                            .execute(Sql.of("ALTER TABLE ? DROP PART ?", copy, part)));
        }
    }

    /** A Log or Memory table gives its rows in the order in which it got them. */
    private Signature copyRows(FoundTable live, TableName copy, @Nullable AtPlanning planned, Session session) {
        Signature signature = Signature.of(live, partitions, session);
        if (Rows.areMerged(live.definition())) {
            WorkTables.copy(table, live.definition(), List.of(), copy, session);
            return signature;
        }
        long stored = Rows.storedIn(table, session).orElse(0L);
        long rows = Rows.countIn(table, live.definition(), session);
        long old = planned == null ? rows : Math.min(rows, planned.rows);
        if (rows < stored) {
            throw new Refusal(
                    "User " + session.server().info().user() + " cannot read all rows of " + table
                            + ", perhaps because of a row policy.",
                    "Connect as a user who can.");
        }
        Sql insert = WorkTables.inserting(table, copy, Rows.storedColumns(live.definition()));
        WorkTables.copying(session).execute(Sql.of("? LIMIT ?", insert, old));
        return old == rows ? signature : new Signature("-", 0);
    }
}
