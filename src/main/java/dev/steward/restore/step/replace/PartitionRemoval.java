package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.restore.step.WorkTables;
import dev.steward.schema.Definition;
import dev.steward.sql.Sql;
import java.util.List;

/** Takes partitions out of a replacement's live table, into its table of old rows. */
interface PartitionRemoval {

    /** The plan shows these for one partition. */
    List<Sql> statements(String partition);

    /** Waits for what would hold the work up, while no row has left yet. */
    default void awaitMerges(Session session) {}

    /** Comes before any partition is taken out, also where an earlier run was cut off. */
    default void begin(Definition table, Session session) {}

    void takeOut(List<String> partitions, Session session);

    /** Takes out a partition that restored rows are about to enter. The pause must still hold when they have. */
    void makeRoom(String partition, Runnable pausingMerges, Session session);

    /** Waits until the table has the rows that it has accepted on any node. */
    default void catchUp(Session session) {}

    default void end(Session session) {}

    /** For a table on one node. The server moves whatever a partition has at that moment, so no insert is lost. */
    record Moving(Replacement replacement) implements PartitionRemoval {

        @Override
        public List<Sql> statements(String partition) {
            return List.of(moving(List.of(partition)));
        }

        @Override
        public void takeOut(List<String> partitions, Session session) {
            if (!partitions.isEmpty()) {
                session.execute(moving(partitions));
            }
        }

        @Override
        public void makeRoom(String partition, Runnable pausingMerges, Session session) {
            pausingMerges.run();
            takeOut(List.of(partition), session);
        }

        private Sql moving(List<String> partitions) {
            return WorkTables.moving(replacement.holder(), partitions, replacement.old());
        }
    }
}
