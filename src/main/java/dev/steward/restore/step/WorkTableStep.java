package dev.steward.restore.step;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** A step that builds one of the tables of {@link WorkTables}. The table's being there shows that it is complete. */
public interface WorkTableStep extends Step {
    WorkTables work();

    TableName builds();

    @Override
    default boolean isPreparation() {
        return true;
    }

    @Override
    default boolean discard(Session session) {
        WorkTables.drop(work().drafts(session), session);
        WorkTables.drop(List.of(builds()), session);
        return true;
    }

    @Override
    default void check(Session session) {}

    @Override
    default Optional<Effect> readBack(Session session) {
        return Effect.asPlannedIf(WorkTables.exists(builds(), session));
    }
}
