package dev.steward.restore.step.create;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.Expiry;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.table.FoundTable;
import java.util.Optional;

/** Takes back the adding of a column. The column stays if rows that were inserted since have values in it. */
public final class DropEmptyColumn implements Step {
    private final FoundTable table;
    private final String column;
    private volatile boolean inUse;

    public DropEmptyColumn(FoundTable table, String column) {
        this.table = table;
        this.column = column;
    }

    @Override
    public String description() {
        return "Drop the column " + column + " of " + table.name() + ", unless newer rows have values in it";
    }

    @Override
    public Sql sql() {
        return Sql.of("ALTER TABLE ? DROP COLUMN ?", table.name(), Sql.name(column));
    }

    @Override
    public StepFacts facts() {
        return new PreparationFacts.DropColumn();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER DROP COLUMN ON ?", table.name()));
    }

    @Override
    public void apply(Session session) {
        Sql blank = Expiry.blankOf(
                requireNonNull(ParsedDefinition.of(table.definition()).columns().get(column)));
        inUse = LosslessSettings.reading(session)
                .exists(Sql.of(
                        "SELECT 1 FROM ? WHERE toString(tuple(?)) != toString(tuple(?)) LIMIT 1",
                        table.name(),
                        Sql.name(column),
                        blank));
        if (!inUse) {
            session.patiently().execute(sql());
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (inUse) {
            return Optional.of(Effect.asPlanned()
                    .remarking("The column " + column + " stays in " + table.name()
                            + ", because newer rows have values in it."));
        }
        return Optional.of(Effect.asPlanned())
                .filter(done -> !Rows.storedColumns(
                                FoundTable.required(table.name(), session).definition())
                        .contains(column));
    }
}
