package dev.steward.restore.step.aside;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.sql.Sql;
import dev.steward.table.DeactivationState;
import dev.steward.table.FoundTable;
import dev.steward.table.SwapNames;
import java.util.List;
import java.util.Optional;

/** Attaches the tables that hold the rows of something that is set aside, so that they can be read. A view stays detached. */
public record OpenAside(SwapNames names, List<FoundTable> holders, DeactivationState savedState)
        implements StatementsStep {

    @Override
    public String description() {
        return "Open " + names.aside();
    }

    @Override
    public List<Sql> statements() {
        return holders.stream().map(holder -> holder.attaching(names.cluster())).toList();
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.OpenAside(names, savedState);
    }

    @Override
    public void check(Session session) {
        for (FoundTable holder : holders) {
            session.requireGrant(Sql.of("CREATE TABLE ON ?", holder.name()));
            StatementsStep.requireCurrent(holder.name(), holder::equals, session);
        }
    }

    @Override
    public void apply(Session session) {
        holders.forEach(holder -> holder.attach(names.cluster(), session));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Effect.asPlannedIf(holders.stream()
                .allMatch(holder -> FoundTable.required(holder.name(), session).attached()));
    }
}
