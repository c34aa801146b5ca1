package dev.steward.restore.undrop;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.schema.InnerTables;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** Creates a materialized view, or something that it needs, as a backup has it. */
record RecreateObject(CreateObject creation) implements Step {
    TableName name() {
        return creation.id().table();
    }

    List<TableName> innerTables() {
        return InnerTables.of(name(), creation.definition());
    }

    @Override
    public String description() {
        return creation.description();
    }

    @Override
    public Sql sql() {
        return creation.sql();
    }

    @Override
    public StepFacts facts() {
        return creation.facts();
    }

    @Override
    public void check(Session session) {
        creation.check(session);
    }

    @Override
    public void apply(Session session) {
        creation.apply(session);
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return creation.readBack(session);
    }

    @Override
    public String afterInterruption() {
        return "The server keeps the remaining tables only for minutes, so repeat the undrop now. If " + name()
                + " fails again, undrop without the views.";
    }
}
