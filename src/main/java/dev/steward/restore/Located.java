package dev.steward.restore;

import dev.steward.clickhouse.Session;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.Optional;
import java.util.UUID;

/** A table as it is found on a server, attached or not. */
record Located(TableName name, Definition definition, boolean attached) {
    static Optional<Located> at(TableName name, Session session) {
        var schema = new LiveSchema(session);
        return schema.object(name)
                .map(live -> new Located(name, live.definition(), true))
                .or(() -> schema.detached(name).map(definition -> new Located(name, definition, false)));
    }

    /** Under whatever name it has now, if it is attached. */
    static Optional<Located> by(UUID uuid, Session session) {
        return session.first(
                        Sql.of("SELECT database, name FROM system.tables WHERE uuid = ?", uuid),
                        row -> new TableName(row.string("database"), row.string("name")))
                .flatMap(name -> at(name, session));
    }

    long rows(Session session) {
        return Rows.areIn(definition) && (attached || definition.kind() == ObjectKind.MATERIALIZED_VIEW)
                ? Rows.countIn(Rows.holderOf(name, definition), definition, session)
                : 0;
    }
}
