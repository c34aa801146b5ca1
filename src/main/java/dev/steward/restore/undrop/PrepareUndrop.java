package dev.steward.restore.undrop;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.step.StatementsStep;
import dev.steward.schema.AsideNames;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Makes a database ready for UNDROP. The server creates a database's folder only with its first table, and UNDROP needs it. */
record PrepareUndrop(String database) implements StatementsStep {

    @Override
    public String description() {
        return "Prepare the database " + TableName.readable(database) + ", and create it if it is missing";
    }

    @Override
    public List<Sql> statements() {
        return List.of(
                Sql.of("CREATE DATABASE IF NOT EXISTS ?", Sql.name(database)),
                Sql.of("CREATE TABLE IF NOT EXISTS ? (unused UInt8) ENGINE = Null", placeholder()),
                Sql.of("DROP TABLE ? SYNC", placeholder()));
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.PrepareUndrop(database);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("CREATE DATABASE, CREATE TABLE, DROP TABLE ON ?.*", Sql.name(database)));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        var schema = new LiveSchema(session);
        return schema.database(database)
                .filter(found -> schema.object(placeholder()).isEmpty())
                .map(found -> Effect.asPlanned());
    }

    private TableName placeholder() {
        return AsideNames.in(database, new UUID(0, 0));
    }
}
