package dev.steward.restore.undrop;

import dev.steward.clickhouse.Session;
import dev.steward.restore.step.create.CreateObject;
import dev.steward.restore.step.create.WrappedCreation;
import dev.steward.schema.InnerTables;
import dev.steward.sql.TableName;
import java.util.List;

/** Creates a materialized view, or something that it needs, as a backup has it. */
record RecreateObject(CreateObject creation) implements WrappedCreation {
    TableName name() {
        return creation.id().table();
    }

    List<TableName> innerTables() {
        return InnerTables.of(name(), creation.definition());
    }

    @Override
    public void check(Session session) {
        creation.check(session);
    }

    @Override
    public String afterInterruption() {
        return "The server keeps the remaining tables only for minutes, so repeat the undrop now. If " + name()
                + " fails again, undrop without the views.";
    }
}
