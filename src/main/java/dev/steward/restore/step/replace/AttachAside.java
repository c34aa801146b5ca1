package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import java.util.Optional;

/**
 * Attaches what a replacement has set aside, so that an undo can put it back. If that replacement was cut off while it carried
 * later rows, it first brings those to a state in which each is either in the live table and recorded as carried, or neither.
 */
public record AttachAside(Replacement earlier) implements Step {

    @Override
    public String description() {
        return "Attach the set-aside " + earlier.names().name();
    }

    @Override
    public Sql sql() {
        return Sql.of("ATTACH TABLE ??", earlier.old(), cluster());
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.AttachAside();
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    @Override
    public boolean discard(Session session) {
        earlier.detachStep().apply(session);
        return true;
    }

    @Override
    public void check(Session session) {
        if (!earlier.hasBegun(session)) {
            throw StatementsStep.stale(earlier.old());
        }
    }

    @Override
    public void apply(Session session) {
        Session uninterruptible = StatementsStep.uninterruptible(session);
        FoundTable old = FoundTable.required(earlier.old(), uninterruptible);
        old.attach(cluster(), uninterruptible);
        if (!earlier.baseline().isEmpty()) {
            new CarryLateRows(earlier).complete(uninterruptible);
        }
        if (earlier.isSwap() && old.definition().isMergeTree()) {
            earlier.outgoing().resumingMerges(old, OnCluster.NONE).forEach(uninterruptible::execute);
            if (old.attached() && MergePause.isPossible(old.name(), uninterruptible)) {
                // A pause that was cut off by the swap has started the merges of its name, and not of this table.
                uninterruptible.execute(MergePause.starting(old.name()));
            }
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return FoundTable.at(earlier.old(), session)
                .filter(old -> old.attached()
                        && !earlier.isHalfway(session)
                        && (!earlier.isSwap()
                                || earlier.outgoing()
                                        .resumingMerges(old, OnCluster.NONE)
                                        .isEmpty()))
                .map(old -> Effect.asPlanned());
    }

    private OnCluster cluster() {
        return earlier.isSwap() ? earlier.names().cluster() : OnCluster.NONE;
    }
}
