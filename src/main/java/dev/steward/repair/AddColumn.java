package dev.steward.repair;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TokenSequence;
import dev.steward.table.FoundTable;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a live table a column back that was dropped.
 *
 * @param text all that follows the column's name
 * @param after empty for the first place
 */
record AddColumn(FoundTable table, String column, String text, String after) implements Step {
    /** The column goes behind the nearest one that came before it in the backup. */
    static AddColumn of(FoundTable table, String column, Definition saved) {
        Map<String, ParsedDefinition.Column> columns = Rows.columnsOf(saved);
        String after = columns.keySet().stream()
                .takeWhile(name -> !name.equals(column))
                .filter(Rows.columnsOf(table.definition())::containsKey)
                .reduce("", (earlier, later) -> later);
        return new AddColumn(table, column, requireNonNull(columns.get(column)).text(), after);
    }

    /** The table once it has the column. */
    FoundTable result() {
        var tokens = new TokenSequence(table.definition().body());
        TokenSequence.Span neighbour = tokens.arguments(0).stream()
                .filter(entry ->
                        after.isEmpty() || tokens.get(entry.from()).value().equals(after))
                .findFirst()
                .orElseThrow();
        String entry = Quote.name(column) + " " + text;
        String both = after.isEmpty() ? entry + ", " + tokens.text(neighbour) : tokens.text(neighbour) + ", " + entry;
        return new FoundTable(table.name(), table.definition().withBody(tokens.with(Map.of(neighbour, both))), true);
    }

    @Override
    public String description() {
        return "Add the column " + column + " to " + table.name();
    }

    @Override
    public Sql sql() {
        return Sql.of(
                "ALTER TABLE ? ADD COLUMN ? ? ?",
                table.name(),
                Sql.name(column),
                Sql.foreign(text),
                after.isEmpty() ? Sql.of("FIRST") : Sql.of("AFTER ?", Sql.name(after)));
    }

    @Override
    public StepFacts facts() {
        return new ObjectFacts.AddColumn(table.name().database(), table.name().table(), table.uuid(), column);
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("ALTER ADD COLUMN ON ?", table.name()));
    }

    @Override
    public void apply(Session session) {
        ReplaySettings.applyTo(session.patiently()).execute(sql());
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        Definition now = FoundTable.required(table.name(), session).definition();
        return Effect.asPlannedIf(Rows.storedColumns(now).contains(column));
    }
}
