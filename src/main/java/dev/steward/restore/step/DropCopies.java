package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;

/** Drops the copies among some {@link WorkTables}, once nothing needs them. */
public record DropCopies(WorkTables work, boolean isPreparation) implements Step {

    /** Empty if there are none. */
    public static Optional<Step> left(WorkTables work, Session session) {
        return Optional.<Step>of(new DropCopies(work, true))
                .filter(step -> step.readBack(session).isEmpty());
    }

    @Override
    public String description() {
        return "Drop the copies of rows that are no longer needed";
    }

    @Override
    public Sql sql() {
        return Sql.join(
                ";\n",
                work.copies().stream()
                        .map(copy -> Sql.of("DROP TABLE IF EXISTS ? SYNC", copy))
                        .toList());
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.DropCopies();
    }

    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {
        WorkTables.drop(work.drafts(session), session);
        WorkTables.drop(work.copies(), session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Effect.asPlannedIf(work.drafts(session).isEmpty()
                && work.copies().stream().noneMatch(copy -> WorkTables.exists(copy, session)));
    }
}
