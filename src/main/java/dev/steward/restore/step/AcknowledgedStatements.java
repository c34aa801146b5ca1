package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.journal.facts.StepFacts;
import dev.steward.sql.Sql;
import java.util.List;

/** A few short statements that need one grant. They belong together, so a cancel does not stop them halfway. */
public abstract class AcknowledgedStatements extends AcknowledgedStep {
    private final List<Sql> statements;
    private final Sql grant;

    protected AcknowledgedStatements(String description, List<Sql> statements, Sql grant, StepFacts facts) {
        super(description, Sql.join(";\n", statements), facts);
        this.statements = statements;
        this.grant = grant;
    }

    @Override
    public final void check(Session session) {
        session.requireGrant(grant);
    }

    @Override
    protected final void run(Session session) {
        statements.forEach(StatementsStep.uninterruptible(session)::execute);
    }
}
