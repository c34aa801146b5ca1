package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.Optional;

/** A step that leaves nothing on the server to read back. It counts as done only if it has run to its end. */
public abstract class AcknowledgedStep extends DescribedStep {

    private volatile boolean acknowledged;

    protected AcknowledgedStep(String description, Sql sql, StepFacts facts) {
        super(description, sql, facts);
    }

    protected abstract void run(Session session);

    @Override
    public final void apply(Session session) {
        run(session);
        acknowledged = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Effect.asPlannedIf(acknowledged);
    }
}
