package dev.steward.restore.step.replace;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.restore.step.SyncReplicas;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.PartList;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import dev.steward.table.Replicas;
import dev.steward.table.SerialQuorum;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves partitions out of a replicated table. MOVE PARTITION would drop them on all replicas but keep only the parts that this
 * replica has, and so destroy what another has just accepted. DROP PART names what it drops, so each part is linked, and then dropped.
 *
 * <p>The links wait in {@link WorkTables#leaving}. Its comment has the first block of each part, in the order in which they are dropped.
 */
final class PartwiseMove implements PartitionRemoval {
    private static final Duration POLL = Duration.ofMillis(100);

    /** For a merge that does not run, and for merges that keep getting to a part first. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Replacement replacement;
    private final MergePause pause;
    private final boolean resumed;
    private String recorded = "";

    PartwiseMove(Replacement replacement, MergePause pause, boolean resumed) {
        this.resumed = resumed;
        this.replacement = replacement;
        this.pause = pause;
    }

    @Override
    public List<Sql> statements(String partition) {
        return List.of(linking(partition), dropping(live(), "<each part>"), handingOver(partition));
    }

    /** A part cannot be dropped while a merge is due for it. A long merge is better waited for before any row has left. */
    @Override
    public void awaitMerges(Session session) {
        var due = new HashSet<>(merges(session).keySet());
        long idleSince = System.nanoTime();
        while (!due.isEmpty()) {
            pause.release(live(), session);
            session.job().describe("Waiting for the merges of " + live());
            session.job().sleep(POLL);
            Map<String, Boolean> now = merges(session);
            if (due.retainAll(now.keySet()) || now.containsValue(true)) {
                idleSince = System.nanoTime();
            } else if (hasWaitedSince(idleSince)) {
                throw new Refusal(
                        "A merge of " + live()
                                + " is due on this replica and does not run, so its parts cannot be taken out.",
                        "The table was not changed. See system.replication_queue for the reason, or use another replica.");
            }
        }
    }

    @Override
    public void takeOut(List<String> partitions, Session session) {
        partitions.forEach(partition -> takeOut(partition, session));
    }

    /** The pause comes last, because taking the parts out may have to wait for merges. */
    @Override
    public void makeRoom(String partition, Runnable pausingMerges, Session session) {
        takeOut(partition, session);
        pausingMerges.run();
    }

    @Override
    public void catchUp(Session session) {
        SyncReplicas.await(live(), session);
    }

    /** Takes out every part that the partition has now. Later parts stay, unless they are merged with one of those. */
    private void takeOut(String partition, Session session) {
        try {
            dropParts(partition, session);
            if (!SerialQuorum.lacksRecordedPart(live(), partition, session)) {
                return;
            }
            // The part may be a new one of another replica.
            catchUp(session);
            if (!SerialQuorum.lacksRecordedPart(live(), partition, session)) {
                return;
            }
        } catch (ServerFailure failure) {
            if (!SerialQuorum.forbidsDrop(failure)) {
                throw failure;
            }
            settleLinks(session);
        }
        moveWhole(partition, session);
    }

    /** The user has accepted the risk of this if the plan could see the {@link SerialQuorum}, or else by resuming the work. */
    private void moveWhole(String partition, Session session) {
        if (!resumed
                && Replicas.hasPeers(FoundTable.required(live(), session), session)
                && !SerialQuorum.recordedPartitions(live(), session).contains(partition)) {
            throw new Failure(
                    "Partition " + partition + " of " + live()
                            + " has had inserts with insert_quorum_parallel = 0, so it can only be taken out as a whole. That could destroy a row which another replica has just accepted.",
                    Remedy.of(
                            "Some of its rows are set aside already. Stop the clients that insert on the other replicas. Then finish the restore, or undo it.",
                            Action.RECOVER));
        }
        catchUp(session);
        session.execute(WorkTables.moving(live(), List.of(partition), replacement.old()));
    }

    private void dropParts(String partition, Session session) {
        long last = partsIn(live(), partition, session).stream()
                .mapToLong(PartList.Part::lastBlock)
                .max()
                .orElse(-1);
        if (last < 0) {
            return;
        }
        long idleSince = System.nanoTime();
        List<PartList.Part> before = List.of();
        while (true) {
            // The link is there when this returns. The longer the wait, the likelier a merge gets to a part first.
            session.preferring(Map.of("alter_sync", "0")).execute(linking(partition));
            List<PartList.Part> parts = partsIn(live(), partition, session).stream()
                    .filter(part -> part.firstBlock() <= last)
                    .toList();
            int dropped = dropLinked(parts, partition, session);
            if (dropped > 0 || parts.isEmpty()) {
                keepFirst(dropped, partition, session);
                if (dropped == parts.size()) {
                    return;
                }
                idleSince = System.nanoTime();
            } else if (parts.equals(before)) {
                pause.release(live(), session);
                session.job().sleep(POLL);
                idleSince = merges(session).containsValue(true) ? System.nanoTime() : idleSince;
            }
            if (hasWaitedSince(idleSince)) {
                throw new Failure(
                        "Part " + parts.get(0).name() + " of " + live()
                                + " could not be taken out, because a merge or a mutation had it at each try.",
                        Remedy.of(
                                "See system.replication_queue for one that is stuck. Then finish the restore, or undo it.",
                                Action.RECOVER));
            }
            before = parts;
        }
    }

    /** If an earlier run was cut off, it keeps the links to those parts that have left the live table. */
    @Override
    public void begin(Definition table, Session session) {
        if (!WorkTables.exists(leaving(), session)) {
            WorkTables.create(leaving(), null, WorkTables.movableShapeFor(table, session), session);
        } else {
            settleLinks(session);
        }
    }

    private void settleLinks(Session session) {
        catchUp(session);
        recorded = WorkTables.commentOf(leaving(), session);
        for (String partition : PartList.of(leaving(), List.of(), session).partitions()) {
            // The oldest part that is left keeps its first block in any merge, because the parts before it are gone.
            Set<String> left = partsIn(live(), partition, session).stream()
                    .map(part -> String.valueOf(part.firstBlock()))
                    .collect(toSet());
            long gone = Stream.of(recorded.split(" "))
                    .takeWhile(block -> !block.isEmpty() && !left.contains(block))
                    .count();
            keepFirst((int) gone, partition, session);
        }
        record(List.of(), session);
    }

    @Override
    public void end(Session session) {
        WorkTables.drop(List.of(leaving()), session);
    }

    /** False if the part is being merged, or has been. */
    static boolean drop(TableName table, String part, Session session) {
        try {
            session.execute(dropping(table, part));
            return true;
        } catch (ServerFailure failure) {
            if (!failure.isOfBusyPart()) {
                throw failure;
            }
            return false;
        }
    }

    /** Stops at the first part that a merge has got to, and returns how many it has dropped. */
    private int dropLinked(List<PartList.Part> parts, String partition, Session session) {
        List<PartList.Part> links = partsIn(leaving(), partition, session);
        List<PartList.Part> linked = parts.subList(0, (int) IntStream.range(0, Math.min(parts.size(), links.size()))
                .takeWhile(at -> parts.get(at).files().equals(links.get(at).files()))
                .count());
        if (linked.isEmpty()) {
            return 0;
        }
        record(linked, session);
        int dropped = 0;
        while (dropped < linked.size() && drop(live(), linked.get(dropped).name(), session)) {
            dropped++;
        }
        return dropped;
    }

    /** Hands so many links over to the table of old rows, and drops the others. */
    private void keepFirst(int count, String partition, Session session) {
        SyncReplicas.await(leaving(), session);
        if (count == 0) {
            session.execute(Sql.of("ALTER TABLE ? DROP PARTITION ID ?", leaving(), partition));
        } else {
            partsIn(leaving(), partition, session).stream()
                    .skip(count)
                    .forEach(part -> session.execute(dropping(leaving(), part.name())));
            session.execute(handingOver(partition));
        }
        record(List.of(), session);
    }

    private void record(List<PartList.Part> parts, Session session) {
        String blocks =
                parts.stream().map(part -> String.valueOf(part.firstBlock())).collect(joining(" "));
        if (!blocks.equals(recorded)) {
            session.execute(Sql.of("ALTER TABLE ? MODIFY COMMENT ?", leaving(), blocks));
            recorded = blocks;
        }
    }

    /** The merges that are due in the chosen partitions, and whether each is running. One that fails again and again does not count as running. */
    private Map<String, Boolean> merges(Session session) {
        List<String> scope = replacement.scope();
        Sql chosen = scope.isEmpty() ? Sql.of("1") : Sql.of("splitByChar('_', new_part_name)[1] IN ?", scope);
        Sql query = Sql.of("""
                SELECT node_name, is_currently_executing AND num_tries <= 3 AS running
                FROM system.replication_queue WHERE database = ? AND table = ? AND type = 'MERGE_PARTS' AND ?""", live().database(), live().table(), chosen);
        return ServerFailure.unlessDenied(
                        () -> session.map(query, row -> row.string("node_name"), row -> row.number("running") != 0))
                .orElse(Map.of());
    }

    private static boolean hasWaitedSince(long start) {
        return System.nanoTime() - start > PATIENCE.toNanos();
    }

    private static List<PartList.Part> partsIn(TableName table, String partition, Session session) {
        return PartList.of(table, List.of(partition), session).withoutPatches().parts();
    }

    /** ATTACH would leave out a part that is equal to one that it has linked before. */
    private Sql linking(String partition) {
        return Sql.of("ALTER TABLE ? REPLACE PARTITION ID ? FROM ?", leaving(), partition, live());
    }

    private static Sql dropping(TableName table, String part) {
        return Sql.of("ALTER TABLE ? DROP PART ?", table, part);
    }

    private Sql handingOver(String partition) {
        return WorkTables.moving(leaving(), List.of(partition), replacement.old());
    }

    private TableName live() {
        return replacement.holder();
    }

    private TableName leaving() {
        return replacement.work().leaving();
    }
}
