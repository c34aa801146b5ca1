package dev.steward.serverside;

import dev.steward.clickhouse.ClusterNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Remedy;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ServerSideFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.Mutation;
import dev.steward.rows.PartList;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table's lightweight updates into its parts, because BACKUP leaves out the patches that hold them. No value changes.
 *
 * @param node where the step runs and is read back; null for the node of the plan
 */
record ApplyPatches(
        TableName table, OnCluster cluster, @Nullable ClusterNode node) implements Step {

    @Override
    public String description() {
        return "Write the lightweight updates of " + table + " into its parts"
                + (node == null ? "" : " on " + node.name());
    }

    @Override
    public Sql sql() {
        return Sql.of("ALTER TABLE ?? APPLY PATCHES", table, cluster);
    }

    @Override
    public StepFacts facts() {
        return new ServerSideFacts.ApplyPatches();
    }

    @Override
    public void check(Session session) {
        onNode(session).requireGrant(Sql.of("ALTER UPDATE ON ?", table));
    }

    @Override
    public void apply(Session session) {
        Mutation.run(sql(), table, onNode(session));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        var unapplied = new Failure(
                table + " still has lightweight updates that a backup would leave out.",
                Remedy.of("Try again, or use Steward's own backup, which reads them.", Action.STEWARD_BACKUP));
        return Optional.of(Effect.lacking(
                PartList.of(table, List.of(), onNode(session)).hasUnappliedPatches() ? unapplied : null));
    }

    private Session onNode(Session session) {
        return node == null ? session : node.session().within(session.job());
    }
}
