package dev.steward.rows;

import dev.steward.schema.Definition;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Quote;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.Optional;

/**
 * What a mutation's command does to values.
 *
 * @param action the text before its WHERE
 * @param condition true for each row that it may change
 * @param takesCondition false for a command that has no WHERE, and gives the same result however often it runs
 */
record RowChange(String action, String condition, boolean takesCondition) {
    /** Returns empty for a command that changes no value, or whose change a query sees at once. */
    static Optional<RowChange> of(String command, Definition table) {
        var tokens = new TokenSequence(command);
        if (tokens.get(0).is("DELETE") || tokens.get(0).is("UPDATE")) {
            int where = 0;
            while (where < tokens.size() && !tokens.get(where).is("WHERE")) {
                where = tokens.skip(where);
            }
            String action = tokens.spells(0, "UPDATE", "_row_exists", "=")
                    ? "DELETE " + tokens.text(4, where)
                    : tokens.text(0, where);
            return Optional.of(new RowChange(action, tokens.text(where + 1, tokens.size()), true));
        }
        ParsedDefinition.Column column = tokens.get(1).is("COLUMN")
                ? Rows.columnsOf(table).get(tokens.get(2).value())
                : null;
        if (column == null) {
            return Optional.empty();
        }
        String name = Quote.name(tokens.get(2).value());
        String type = Quote.string(column.type());
        String value = column.computed()
                ? "CAST(" + column.expression() + ", " + type + ")"
                : "defaultValueOfTypeName(" + type + ")";
        String differs = "toString(tuple(" + name + ")) != toString(tuple(" + value + "))";
        if (Tokenizer.significant(column.text()).stream().anyMatch(token -> token.is("MATERIALIZED"))) {
            boolean recomputes =
                    tokens.get(0).is("MATERIALIZE") || tokens.get(0).is("CLEAR");
            return recomputes ? Optional.of(new RowChange(command, differs, false)) : Optional.empty();
        }
        String update = "UPDATE " + name + " = " + value + " " + tokens.text(3, tokens.size());
        return tokens.get(0).is("CLEAR") ? Optional.of(new RowChange(update, differs, true)) : Optional.empty();
    }

    Sql limitedTo(Sql rows, TableName table) {
        return takesCondition
                ? Sql.of("ALTER TABLE ? ? WHERE ? AND (?)", table, Sql.foreign(action), rows, Sql.foreign(condition))
                : Sql.of("ALTER TABLE ? ?", table, Sql.foreign(action));
    }
}
