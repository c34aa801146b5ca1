package dev.steward.restore.plan;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds what a table's new definition would destroy or break. */
public final class ReplacementLosses {
    private ReplacementLosses() {}

    /** When these columns of the live rows are copied into a table of the wanted definition. */
    static List<Note> ofKeepingRows(
            TableName name,
            TableName holder,
            Definition live,
            Definition wanted,
            List<String> columns,
            Session session) {
        ParsedDefinition before = ParsedDefinition.of(live);
        ParsedDefinition after = ParsedDefinition.of(wanted);
        var problems = new ArrayList<String>();
        if (Rows.areMerged(wanted) && !Rows.areMergedAlike(live, wanted)) {
            problems.add(
                    "The restored " + name + " merges rows that have the same key, which the live table keeps apart.");
        }
        if (isNew(before.clause("TTL"), after.clause("TTL"))) {
            problems.add("The restored TTL of " + name
                    + " applies to the live rows that are kept, and may remove them at once.");
        }
        for (String column : columns) {
            ParsedDefinition.Column from = requireNonNull(before.columns().get(column));
            ParsedDefinition.Column to = requireNonNull(after.columns().get(column));
            if (isNew(from.ttl(), to.ttl())) {
                problems.add("The restored TTL of " + name + "." + column
                        + " may blank the values of the live rows that are kept.");
            }
            if (!from.type().equals(to.type())
                    && Rows.castChangesAny(Sql.of("?", holder), column, from.type(), to.type(), session)) {
                problems.add("Casting " + name + "." + column + " from " + from.type() + " to " + to.type()
                        + " changes values, or fails.");
            }
        }
        return problems.stream().map(Losses::note).toList();
    }

    /** For a view or dictionary that uses the table. This goes by names and types alone; the swap asks the server too. */
    public static List<Note> ofDependent(
            LiveObject dependent, String which, TableName name, Definition live, Definition wanted) {
        Map<String, ParsedDefinition.Column> before = ParsedDefinition.of(live).columns();
        Map<String, ParsedDefinition.Column> after = ParsedDefinition.of(wanted).columns();
        var problems = new ArrayList<String>();
        boolean fires = dependent.definition().kind() == ObjectKind.MATERIALIZED_VIEW;
        List<String> gone = dependent.definition().tokens().stream()
                .filter(Token::isName)
                .map(Token::value)
                .filter(column -> before.containsKey(column) && !after.containsKey(column))
                .distinct()
                .toList();
        if (!gone.isEmpty()) {
            problems.add(dependent.name() + " uses " + String.join(", ", gone) + ", which the " + which + " " + name
                    + " lacks" + (fires ? ", so inserts may fail." : "."));
        }
        if (fires && dependent.definition().target().equals(Optional.of(name))) {
            ParsedDefinition.of(dependent.definition()).columns().forEach((column, written) -> {
                ParsedDefinition.Column target = after.get(column);
                if (target != null
                        && !target.type().equals(written.type())
                        && !target.type()
                                .equals(before.getOrDefault(column, target).type())) {
                    problems.add(dependent.name() + " writes " + column + " as " + written.type() + ", and the " + which
                            + " " + name + " has it as " + target.type() + ", so inserts may fail or change.");
                }
            });
        }
        return problems.stream().map(Losses::note).toList();
    }

    private static boolean isNew(String before, String after) {
        return !after.isEmpty() && !after.equals(before);
    }
}
