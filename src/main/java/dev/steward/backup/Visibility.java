package dev.steward.backup;

import dev.steward.clickhouse.Grants;
import dev.steward.clickhouse.Session;
import dev.steward.schema.ObjectId;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a user can see. The server silently leaves other objects out of its lists, so only the grants tell a hidden object from a dropped one. */
final class Visibility {
    private final Session session;
    private final Map<String, Boolean> answers = new HashMap<>();
    private @Nullable Grants grants;

    Visibility(Session session) {
        this.session = session;
    }

    boolean coversAllDatabases() {
        return has("SHOW TABLES", Sql.of("*.*"), new TableName("", ""));
    }

    boolean coversAllOf(String database) {
        return coversAllDatabases()
                || has("SHOW TABLES", Sql.of("?.*", Sql.name(database)), new TableName(database, ""));
    }

    /** For a database or a table. */
    boolean covers(ObjectId id) {
        if (!session.canCheckGrants()) {
            return id.isTable() ? has("SHOW TABLES", id.sql(), id.table()) : coversAllOf(id.database());
        }
        return coversAllOf(id.database())
                || (has("SHOW DATABASES", Sql.of("?.*", Sql.name(id.database())), new TableName(id.database(), ""))
                        && (!id.isTable() || has("SHOW TABLES", id.sql(), id.table())));
    }

    /** An older server cannot be asked, so its list of the user's grants is read. */
    private boolean has(String privilege, Sql on, TableName sample) {
        Sql grant = Sql.of(privilege + " ON ?", on);
        return answers.computeIfAbsent(
                grant.text(),
                unknown -> session.canCheckGrants()
                        ? !session.lacksGrant(grant)
                        : Stream.of(privilege, "SELECT").anyMatch(any -> grants().allowThroughout(any, sample)));
    }

    private Grants grants() {
        if (grants == null) {
            grants = Grants.of(session);
        }
        return grants;
    }
}
