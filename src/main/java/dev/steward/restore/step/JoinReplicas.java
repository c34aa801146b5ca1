package dev.steward.restore.step;

import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.ReplicaStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Waits until this replica has the rows that were restored on another, and checks that the two really are replicas of each other. */
public final class JoinReplicas extends AcknowledgedStep {
    private final TableName table;
    private final @Nullable ClusterNode leader;

    /** An undo names no leader, because the restore has checked that already. */
    public JoinReplicas(TableName table, @Nullable ClusterNode leader) {
        super(
                "Fetch the rows of " + table + " from " + (leader == null ? "the other replicas" : leader.name()),
                SyncReplicas.statement(table, OnCluster.NONE),
                new PreparationFacts.JoinReplicas(null, ""));
        this.table = table;
        this.leader = leader;
    }

    @Override
    public void check(Session session) {
        new SyncReplicas(table, OnCluster.NONE).check(session);
        if (FoundTable.at(table, session)
                .flatMap(any -> statusOn(session))
                .filter(ReplicaStatus::readOnly)
                .isPresent()) {
            throw new Refusal(
                    "This replica of " + table + " is read-only, so it would not get the restored rows.",
                    "Bring it back first. The table system.replicas says what is wrong.");
        }
    }

    @Override
    protected void run(Session session) {
        SyncReplicas.await(FoundTable.required(table, session).holder(session).name(), session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (super.readBack(session).isEmpty()) {
            return Optional.empty();
        }

        Definition live = FoundTable.required(table, session).definition();
        return Optional.of(new Effect(
                new PreparationFacts.JoinReplicas(live.uuid(), Rows.signatureOf(table, live, session)),
                "",
                leader == null || isReplicaOf(leader, session)
                        ? null
                        : new Failure(
                                table + " has another Keeper path here than on " + leader.name()
                                        + ", so it does not get the restored rows.",
                                "Compare the macros of the two nodes, and undo the restore.")));
    }

    private boolean isReplicaOf(ClusterNode other, Session session) {
        Optional<String> path = statusOn(session).map(ReplicaStatus::path);
        return path.isPresent()
                && path.equals(statusOn(other.session().within(session.job())).map(ReplicaStatus::path));
    }

    private Optional<ReplicaStatus> statusOn(Session session) {
        return ReplicaStatus.of(
                FoundTable.required(table, session).holder(session).name(), session);
    }
}
