package dev.steward.table;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.InnerTables;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.OnCluster;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A table as it is found on a server, attached or not. */
public record FoundTable(TableName name, Definition definition, boolean attached) {
    public static Optional<FoundTable> at(TableName name, Session session) {
        var schema = new LiveSchema(session);
        return schema.object(name)
                .map(live -> new FoundTable(name, live.definition(), true))
                .or(() -> schema.detached(name).map(definition -> new FoundTable(name, definition, false)));
    }

    /** Empty if another table has the name. Without a UUID, any table counts. */
    public static Optional<FoundTable> at(TableName name, @Nullable UUID uuid, Session session) {
        return at(name, session).filter(found -> uuid == null || uuid.equals(found.uuid()));
    }

    /** Finds an attached table by its UUID, even if it was renamed. */
    public static Optional<FoundTable> by(UUID uuid, Session session) {
        return session.first(
                        Sql.of("SELECT database, name FROM system.tables WHERE uuid = ?", uuid),
                        row -> row.table("name"))
                .flatMap(name -> at(name, session));
    }

    public @Nullable UUID uuid() {
        return definition.uuid();
    }

    /** Includes the rows of inner tables. A detached table cannot be read, and counts as 0. */
    public long rows(Session session) {
        return holders(session).stream()
                .filter(FoundTable::attached)
                .mapToLong(holder -> Rows.countIn(holder.name, holder.definition, session))
                .sum();
    }

    /** The tables that hold its rows: itself, its inner tables, or none. */
    public List<FoundTable> holders(Session session) {
        return definition.kind() == ObjectKind.TABLE && Rows.areIn(definition) ? List.of(this) : innerTables(session);
    }

    /** Fails if the table does not exist. */
    public static FoundTable required(TableName name, Session session) {
        return at(name, session)
                .orElseThrow(() -> new Failure(
                        name + " is no longer there.", "It was dropped or renamed while Steward was working on it."));
    }

    /**
     * Waits until no query from before the detach still uses the table. A refreshable view is attached with its
     * refreshes stopped.
     */
    public void attach(OnCluster cluster, Session session) {
        while (!attached) {
            try {
                ReplaySettings.applyTo(session.patiently())
                        .preferring(Map.of("stop_refreshable_materialized_views_on_startup", "1"))
                        .execute(attaching(cluster));
                return;
            } catch (ServerFailure failure) {
                if (!failure.detail().contains("still used by some query")) {
                    throw failure;
                }
                session.job().sleep(Duration.ofMillis(250));
            }
        }
    }

    public Sql attaching(OnCluster cluster) {
        return Sql.of("ATTACH " + keyword() + " ??", name, cluster);
    }

    /** The statement returns once the queries that use the table have ended. */
    public Sql detaching(OnCluster cluster) {
        return Sql.of("DETACH " + keyword() + " ?? PERMANENTLY SYNC", name, cluster);
    }

    /** A table that keeps its rows in memory alone loses them when it is detached. */
    public boolean canBeDetached() {
        if (definition.kind() != ObjectKind.TABLE) {
            return true;
        }
        String persistent = ParsedDefinition.of(definition).settings().getOrDefault("persistent", "");
        return !definition.engine().equals("Memory") && !persistent.matches("0|false");
    }

    /** The inner tables that exist on the server, attached or not. */
    public List<FoundTable> innerTables(Session session) {
        return InnerTables.of(name, definition).stream()
                .flatMap(inner -> at(inner, session).stream())
                .toList();
    }

    public String keyword() {
        return definition.kind() == ObjectKind.DICTIONARY ? "DICTIONARY" : "TABLE";
    }

    /** The table itself, or the inner table of a materialized view. */
    public FoundTable holder(Session session) {
        return definition.kind() == ObjectKind.TABLE ? this : required(Rows.holderOf(name, definition), session);
    }
}
