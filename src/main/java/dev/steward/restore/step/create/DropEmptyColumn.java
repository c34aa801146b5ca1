package dev.steward.restore.step.create;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.restore.step.DescribedStep;
import dev.steward.rows.Expiry;
import dev.steward.rows.LosslessSettings;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.table.FoundTable;
import java.util.Optional;

/** Takes back the adding of a column. The column stays if rows that were inserted since have values in it. */
public final class DropEmptyColumn extends DescribedStep {
    private final FoundTable table;
    private final String column;
    private volatile boolean inUse;

    public DropEmptyColumn(FoundTable table, String column) {
        super(
                "Drop the column " + column + " of " + table.name() + ", unless newer rows have values in it",
                Sql.of("ALTER TABLE ? DROP COLUMN ?", table.name(), Sql.name(column)),
                new PreparationFacts.DropColumn());
        this.table = table;
        this.column = column;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER DROP COLUMN ON ?", table.name()));
    }

    @Override
    public void apply(Session session) {
        Sql blank = Expiry.blankOf(
                requireNonNull(ParsedDefinition.of(table.definition()).columns().get(column)));
        String query = "SELECT 1 FROM ? WHERE toString(tuple(?)) != toString(tuple(?)) LIMIT 1";
        inUse = LosslessSettings.reading(session).exists(Sql.of(query, table.name(), Sql.name(column), blank));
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
        Definition now = FoundTable.required(table.name(), session).definition();
        return Effect.asPlannedIf(!Rows.storedColumns(now).contains(column));
    }
}
