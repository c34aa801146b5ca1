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
 * @param action all before its WHERE
 * @param condition true for each row that it may change
 * @param takesCondition false for a command that has no WHERE, and gives the same result however often it runs
 */
record RowChange(String action, String condition, boolean takesCondition) {
    /** Empty for a command that changes no value, or whose change a query sees at once. */
    static Optional<RowChange> of(String command, Definition table) {
        var phrase = new TokenSequence(command);
        if (phrase.get(0).is("DELETE") || phrase.get(0).is("UPDATE")) {
            int where = 0;
            while (where < phrase.size() && !phrase.get(where).is("WHERE")) {
                where = phrase.skip(where);
            }
            String action = phrase.spells(0, "UPDATE", "_row_exists", "=")
                    ? "DELETE " + phrase.text(new TokenSequence.Span(4, where))
                    : phrase.text(new TokenSequence.Span(0, where));
            return Optional.of(
                    new RowChange(action, phrase.text(new TokenSequence.Span(where + 1, phrase.size())), true));
        }
        ParsedDefinition.Column column = phrase.get(1).is("COLUMN")
                ? ParsedDefinition.of(table).columns().get(phrase.get(2).value())
                : null;
        if (column == null) {
            return Optional.empty();
        }
        String name = Quote.name(phrase.get(2).value());
        String type = Quote.string(column.type());
        String value = column.computed()
                ? "CAST(" + column.expression() + ", " + type + ")"
                : "defaultValueOfTypeName(" + type + ")";
        String differs = "toString(tuple(" + name + ")) != toString(tuple(" + value + "))";
        if (Tokenizer.significant(column.text()).stream().anyMatch(token -> token.is("MATERIALIZED"))) {
            return Optional.of(new RowChange(command, differs, false))
                    .filter(any ->
                            phrase.get(0).is("MATERIALIZE") || phrase.get(0).is("CLEAR"));
        }
        return Optional.of(new RowChange(
                        "UPDATE " + name + " = " + value + " " + phrase.text(new TokenSequence.Span(3, phrase.size())),
                        differs,
                        true))
                .filter(any -> phrase.get(0).is("CLEAR"));
    }

    Sql limitedTo(Sql rows, TableName table) {
        return takesCondition
                ? Sql.of("ALTER TABLE ? ? WHERE ? AND (?)", table, Sql.foreign(action), rows, Sql.foreign(condition))
                : Sql.of("ALTER TABLE ? ?", table, Sql.foreign(action));
    }
}
