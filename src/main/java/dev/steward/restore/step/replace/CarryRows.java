package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.DescribedStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.Rows;
import dev.steward.schema.AsideNames;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** Copies rows from one table of the server into another. */
public final class CarryRows extends DescribedStep {

    private final TableName subject;
    private final TableName from;
    private final TableName to;

    private final boolean countable;
    private volatile long before;
    private volatile long expected = -1;
    private volatile boolean acknowledged;

    /** @param countable whether the target must then have gained as many rows as the source had */
    public CarryRows(TableName subject, TableName from, TableName to, List<String> columns, boolean countable) {
        super(
                "Copy the live rows of " + subject + " into the restored table",
                WorkTables.inserting(from, to, columns),
                new PreparationFacts.CarryRows());
        this.subject = subject;
        this.from = from;
        this.to = to;

        this.countable = countable;
    }

    @Override
    public boolean isPreparation() {
        return AsideNames.matches(to.table());
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT ON ?", from));
        session.requireGrant(Sql.of("INSERT ON ?", to));
    }

    @Override
    public void apply(Session session) {
        before = countable ? Rows.count(to, session) : 0;
        expected = countable ? Rows.count(from, session) : 0;
        WorkTables.copying(session).execute(sql());
        acknowledged = true;
    }

    /** Where merges may remove rows, counting proves nothing, so only the server's acknowledgement shows that the copy is complete. */
    @Override
    public Optional<Effect> readBack(Session session) {
        long arrived = Rows.count(to, session) - before;
        if (acknowledged
                && arrived >= expected
                && (!countable || arrived <= Math.max(expected, Rows.count(from, session)))) {
            return Optional.of(Effect.asPlanned());
        }
        return arrived == 0
                ? Optional.empty()
                : Optional.of(Effect.lacking(new Failure(
                        "The rows of " + subject + " were not all copied exactly once.",
                        "No row is lost. Undo this restore, and run it again.")));
    }
}
