package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Refusal;
import dev.steward.journal.Step;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A step that consists of a few short statements, such as RENAME, ATTACH or ALTER, which run in order. */
public interface StatementsStep extends Step {
    /** A rename would be refused for the sake of dependents that are set aside too. A TTL that comes back must not rewrite the table. */
    Map<String, String> SETTINGS = Map.of(
            "check_table_dependencies",
            "0",
            "materialize_ttl_after_modify",
            "0",
            "allow_suspicious_ttl_expressions",
            "1",
            "allow_experimental_alter_materialized_view_structure",
            "1");

    List<Sql> statements();

    @Override
    default Sql sql() {
        return Sql.join(";\n", statements());
    }

    /** The statements belong together, so a cancel does not stop them halfway. */
    @Override
    default void apply(Session session) {
        statements().forEach(uninterruptible(session)::execute);
    }

    static Session uninterruptible(Session session) {
        return session.uncancellable().patiently().preferring(SETTINGS);
    }

    /** Refuses unless the object is there, and passes the test. */
    static void requireCurrent(TableName name, Predicate<FoundTable> isAsPlanned, Session session) {
        if (FoundTable.at(name, session).filter(isAsPlanned).isEmpty()) {
            throw stale(name);
        }
    }

    static Refusal stale(TableName name) {
        return new Refusal(name + " has changed since the plan was made.", "Nothing was changed. Plan again.");
    }
}
