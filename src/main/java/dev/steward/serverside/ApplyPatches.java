package dev.steward.serverside;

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

/** Writes a table's lightweight updates into its parts, because BACKUP leaves out the patches that hold them. No value changes. */
record ApplyPatches(TableName table, OnCluster cluster) implements Step {

    @Override
    public String description() {
        return "Write the lightweight updates of " + table + " into its parts";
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
        session.requireGrant(Sql.of("ALTER UPDATE ON ?", table));
    }

    @Override
    public void apply(Session session) {
        Mutation.run(sql(), table, session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        var unapplied = new Failure(
                table + " still has lightweight updates that a backup would leave out.",
                Remedy.of("Try again, or use Steward's own backup, which reads them.", Action.STEWARD_BACKUP));
        return Optional.of(
                Effect.lacking(PartList.of(table, List.of(), session).hasUnappliedPatches() ? unapplied : null));
    }
}
