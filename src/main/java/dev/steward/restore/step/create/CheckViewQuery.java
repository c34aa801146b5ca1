package dev.steward.restore.step.create;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.AcknowledgedStep;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Has the server check a materialized view that was created before its source, when it could not be checked. A view
 * that fails the check would make every insert into the source fail, so it is dropped again.
 */
public final class CheckViewQuery extends AcknowledgedStep {
    private static final String DROPPED = " The view was dropped again.";

    private final CreateObject view;

    private final Set<ObjectId> awaited;

    /** It awaits the source, and whatever else it needs and has come before. */
    public CheckViewQuery(CreateObject view, TableName source, Set<ObjectId> awaited) {
        super(
                "Check the query of " + view.id(),
                // The server checks the whole statement before it finds that the view exists.
                view.definition().create(Sql.of("IF NOT EXISTS ?", view.id().sql()), null),
                new PreparationFacts.CheckViewQuery(
                        view.id().database(), view.id().name(), source.database(), source.table()));
        this.view = view;
        this.awaited = awaited;
    }

    @Override
    public void check(Session session) {}

    @Override
    protected void run(Session session) {
        Session uninterruptible = StatementsStep.uninterruptible(session);
        var missing = new TreeSet<>(awaited);
        missing.removeAll(new LiveSchema(uninterruptible).definitions(awaited).keySet());
        if (!missing.isEmpty()) {
            drop(uninterruptible);
            throw new Failure(
                    "It needs " + Amounts.some(List.copyOf(missing)) + ", which could not be restored." + DROPPED, "");
        }
        try {
            ReplaySettings.create(view.definition(), sql(), uninterruptible);
        } catch (ServerFailure failure) {
            if (failure.concernsAllRequests() || failure.isOfResources()) {
                throw failure;
            }
            drop(uninterruptible);
            throw new Failure(failure.problem() + DROPPED, failure.remedy(), failure.detail());
        }
    }

    private void drop(Session session) {
        if (view.readBack(session).isPresent()) {
            session.preferring(WorkTables.NO_DROP_LIMITS)
                    .execute(Sql.of("DROP TABLE ?? SYNC", view.id().sql(), view.cluster()));
        }
    }
}
