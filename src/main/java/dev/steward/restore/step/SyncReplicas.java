package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;

/** Waits until a replica, or each replica in a cluster, has fetched the rows that the others have. */
public final class SyncReplicas extends AcknowledgedStep {
    private final TableName table;

    public SyncReplicas(TableName table, OnCluster cluster) {
        super(
                "Wait until " + (cluster.isNone() ? "this replica" : "every replica") + " has all rows of " + table,
                statement(table, cluster),
                new PreparationFacts.SyncReplicas());
        this.table = table;
    }

    /** For a step that waits for this replica in the course of its own work. */
    public static void await(TableName table, Session session) {
        session.patiently().execute(statement(table, OnCluster.NONE));
    }

    /** LIGHTWEIGHT does not wait for merges and mutations. */
    static Sql statement(TableName table, OnCluster cluster) {
        return Sql.of("SYSTEM SYNC REPLICA? ? LIGHTWEIGHT", cluster, table);
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    /** The replicas go on fetching, so a later run may find them ready. */
    @Override
    public boolean canResumeAfter(Failure failure) {
        return true;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SYSTEM SYNC REPLICA ON ?", table));
    }

    @Override
    protected void run(Session session) {
        session.patiently().execute(sql());
    }
}
