package dev.steward.extract;

import static java.util.stream.Collectors.toSet;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.sql.TokenSequence;
import dev.steward.sql.Tokenizer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The columns that take some of a part's values from their DEFAULT: those that were added after the part was written, and those
 * whose NULLs a pending change of type has yet to replace. The target server computes the former, and the scratch engine the latter.
 */
final class PartDefaults {
    /** Functions that read other tables, files or servers, which the scratch engine lacks or must not reach. */
    private static final Pattern READS_ELSEWHERE =
            Pattern.compile("(?i:dict\\w*|joinGet\\w*|hasColumnInTable|catboost\\w*|file)|ai[A-Z]\\w*");

    private final PartColumns columns;
    private final Map<String, String> expressions = new TreeMap<>();
    private final Set<String> computable;

    PartDefaults(Definition definition, PartColumns columns, Session scratch) {
        this.columns = columns;
        Map<String, ParsedDefinition.Column> all = Rows.columnsOf(definition);
        all.forEach((name, column) -> {
            if (columns.needsDefault(name, column)) {
                expressions.put(name, column.expression());
            }
        });
        computable = expressions.entrySet().stream()
                .filter(column -> canCompute(new TokenSequence(column.getValue()), all.keySet(), scratch))
                .map(Map.Entry::getKey)
                .collect(toSet());
    }

    /** Those whose DEFAULT the scratch engine can compute. */
    Set<String> computable() {
        return computable;
    }

    List<String> uncomputed() {
        return expressions.keySet().stream()
                .filter(name -> !computable.contains(name))
                .toList();
    }

    /** Refuses where a column would get other values than the server would have given it, once these mutations are applied. */
    void requireRightUnder(List<PendingMutation> applied, String part) {
        expressions.forEach((name, expression) -> {
            if (columns.holds(name) && !computable.contains(name)) {
                throw new Refusal(
                        introducing(part, name) + "Steward cannot compute that DEFAULT for the NULLs in the part.",
                        "Use a backup that was made after the column's type had been changed.");
            }
            if (!columns.holds(name) && applied.stream().anyMatch(mutation -> updatesInputOf(expression, mutation))) {
                throw new Refusal(
                        introducing(part, name) + "A pending mutation may change what that DEFAULT is computed from.",
                        Remedy.of("Restore the rows without the pending mutations.", Action.SKIP_PENDING));
            }
        });
    }

    /** Refuses if the table that gets the rows would fill an added column from another DEFAULT than the backup's. */
    void requireUnchangedIn(TableName table, String part, Session target) {
        if (expressions.isEmpty()) {
            return;
        }
        Map<String, ParsedDefinition.Column> live = new LiveSchema(target)
                .object(table)
                .map(found -> Rows.columnsOf(found.definition()))
                .orElse(Map.of());
        expressions.forEach((name, expression) -> {
            String now = live.containsKey(name) ? live.get(name).expression() : "";
            if (!columns.holds(name) && !Tokenizer.significant(now).equals(Tokenizer.significant(expression))) {
                throw new Refusal(
                        introducing(part, name)
                                + "The live table has another DEFAULT now, so the rows would get other values.",
                        Remedy.of(
                                "Restore the table under another name, and copy what you need from there.",
                                Action.OTHER_NAME));
            }
        });
    }

    /** It may use only built-in functions, and columns that the part has under the same names. */
    private boolean canCompute(TokenSequence tokens, Set<String> tableColumns, Session scratch) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).isName())
                .allMatch(at -> {
                    String name = tokens.get(at).value();
                    if (tokens.get(at + 1).is("(") && !tokens.get(at).text().matches("AND|OR|NOT|IN")) {
                        Sql builtIn = Sql.of("SELECT 1 FROM system.functions WHERE lower(name) = lower(?)", name);
                        return !READS_ELSEWHERE.matcher(name).matches() && scratch.exists(builtIn);
                    }
                    boolean isInPart =
                            columns.holds(name) && columns.nameOf(name).equals(name);
                    return !tokens.get(at + 1).is(".")
                            && !tokens.get(at).is("SELECT")
                            && (isInPart || !tableColumns.contains(name));
                });
    }

    private static boolean updatesInputOf(String expression, PendingMutation mutation) {
        List<Token> command = Tokenizer.significant(mutation.command());
        Set<String> inputs = Tokenizer.significant(expression).stream()
                .filter(Token::isName)
                .map(Token::value)
                .collect(toSet());
        return command.get(0).is("UPDATE")
                && command.stream()
                        .takeWhile(token -> !token.is("WHERE"))
                        .anyMatch(token -> token.isName() && inputs.contains(token.value()));
    }

    private static String introducing(String part, String column) {
        return part + " takes values of the column " + column + " from its DEFAULT. ";
    }
}
