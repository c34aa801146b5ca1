package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.step.SyncReplicas;
import dev.steward.rows.Rows;
import dev.steward.sql.TableName;
import dev.steward.table.ReplicaStatus;
import dev.steward.table.Replicas;
import dev.steward.table.SwapNames;
import dev.steward.text.Amounts;
import java.util.Optional;

/** A staged table under the Keeper path that it had. If other replicas are registered there, loading the backup could double their rows. */
record LostReplica(SwapNames names, RowLoad load) {
    /** Returns a remark if the table has got its rows from those replicas. Empty if the backup's rows are to be loaded. */
    Optional<String> fetchFromPeers(Session session) {
        TableName staged = names.aside();
        ReplicaStatus status = ReplicaStatus.of(staged, session).orElse(null);
        if (status == null) {
            return Optional.empty();
        }
        // The same statement has just created these.
        int created =
                Math.max(1, Replicas.reachOf(staged, names.cluster(), session).replicas());
        if (status.total() > created && status.active() <= created) {
            throw new Refusal(
                    "Another replica of " + names.name() + " is registered at " + status.path()
                            + ", but it is not active. Steward cannot fetch rows from it, and the backup's rows would be doubled if it came back with its own.",
                    Remedy.of(
                            "If that replica is gone for good, remove it with SYSTEM DROP REPLICA and restore again. Otherwise start it, or restore under another name.",
                            Action.OTHER_NAME));
        }
        if (status.total() > created || status.queued() > 0) {
            session.job().describe("Fetching the rows of " + names.name() + " from its other replicas");
            SyncReplicas.await(staged, session);
        }
        long rows = Rows.count(staged, session);
        return Optional.of(names.name() + " has fetched " + Amounts.count(rows, "row")
                        + " from its other replicas, so the backup's rows (" + load.inWords() + ") were not loaded.")
                .filter(remark -> rows > 0);
    }
}
