package dev.steward.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Note;
import dev.steward.rows.Expiry;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ParsedDefinition;
import dev.steward.schema.RowPolicies;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Token;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;

/** Finds what a replacement would destroy or break. Each is refused, unless the user has accepted it. */
record LossChecks(boolean accepted, List<Note> notes) {
    void require(String problem) {
        if (!accepted) {
            throw new Refusal(
                    problem,
                    Remedy.of("Nothing was changed. To go ahead all the same, accept this.", Action.ACCEPT_LOSS));
        }
        notes.add(Note.risk(problem));
    }

    /**
     * Refuses unless nothing has expired, or the user lets it go.
     *
     * @param mayLoseTtl whether the table could be restored without its TTLs
     * @return what the user is to be told of that
     */
    static String ofExpiry(TableName name, Expiry expiry, boolean accepted, boolean mayLoseTtl) {
        if (expiry.isNone()) {
            return "";
        }
        if (!accepted) {
            throw new Refusal(
                    "The TTL of " + name + " would remove " + expiry.inWords() + ", because their time has passed.",
                    Remedy.of(
                            " To keep them, restore "
                                    + (mayLoseTtl ? "it without its TTLs" : "under another name and without TTLs")
                                    + ". Or let the TTL remove them.",
                            Action.WITHOUT_TTL,
                            Action.OTHER_NAME,
                            Action.DROP_EXPIRED));
        }
        return "The TTL of " + name + " removes " + expiry.inWords() + ", because their time has passed.";
    }

    static String ofAppendingByKey(TableName name) {
        return name
                + " merges rows that have the same key, so an appended row may take the place of a newer one, be added to it, or be passed over.";
    }

    /** A row policy belongs to a name, so it does not protect the same rows under another. */
    void ofPolicies(TableName original, TableName copy, boolean getsRows, Optional<RowPolicies> policies) {
        List<String> lacking =
                policies.map(known -> known.lackedBy(copy, original)).orElse(List.of());
        if (!lacking.isEmpty()) {
            require(original + " has row policies that " + copy + " lacks: " + Amounts.some(lacking)
                    + ". The copy would show their users every row. To prevent that, create the same policies on "
                    + copy + " first.");
        } else if (policies.isEmpty() && getsRows) {
            require("This user may not read system.row_policies, so it is not known whether " + copy
                    + " would show rows that a policy hides in " + original + ".");
        }
    }

    void ofCarrying(
            TableName name,
            TableName holder,
            Definition live,
            Definition wanted,
            List<String> columns,
            Session session) {
        ParsedDefinition before = ParsedDefinition.of(live);
        ParsedDefinition after = ParsedDefinition.of(wanted);
        if (Rows.areMerged(wanted) && !Rows.areMergedAlike(live, wanted)) {
            require("The restored " + name + " merges rows that have the same key, which the live one keeps apart.");
        }
        if (isNew(before.clause("TTL"), after.clause("TTL"))) {
            require("The restored TTL of " + name
                    + " applies to the rows that are carried, and may remove them at once.");
        }
        for (String column : columns) {
            ParsedDefinition.Column from = requireNonNull(before.columns().get(column));
            ParsedDefinition.Column to = requireNonNull(after.columns().get(column));
            if (isNew(from.ttl(), to.ttl())) {
                require("The restored TTL of " + name + "." + column + " may blank the values that are carried.");
            }
            if (!from.type().equals(to.type())
                    && Rows.castChangesAny(Sql.of("?", holder), column, from.type(), to.type(), session)) {
                require("Casting " + name + "." + column + " from " + from.type() + " to " + to.type()
                        + " changes values, or fails.");
            }
        }
    }

    /** By names and types alone; the swap asks the server too. */
    void ofDependent(LiveObject dependent, TableName name, ParsedDefinition before, ParsedDefinition after) {
        boolean fires = dependent.definition().kind() == ObjectKind.MATERIALIZED_VIEW;
        List<String> gone = dependent.definition().tokens().stream()
                .filter(Token::isName)
                .map(Token::value)
                .filter(column ->
                        before.columns().containsKey(column) && !after.columns().containsKey(column))
                .distinct()
                .toList();
        if (!gone.isEmpty()) {
            require(dependent.name() + " uses " + String.join(", ", gone) + ", which the restored " + name + " lacks"
                    + (fires ? ", so inserts may fail." : "."));
        }
        ParsedDefinition own = ParsedDefinition.of(dependent.definition());
        if (fires && TableName.tryParse(own.clause("TO")).equals(Optional.of(name))) {
            own.columns().forEach((column, written) -> {
                ParsedDefinition.Column target = after.columns().get(column);
                if (target != null
                        && !target.type().equals(written.type())
                        && !target.type()
                                .equals(before.columns()
                                        .getOrDefault(column, target)
                                        .type())) {
                    require(dependent.name() + " writes " + column + " as " + written.type() + ", and the restored "
                            + name + " has it as " + target.type() + ", so inserts may fail or change.");
                }
            });
        }
    }

    void ofCopy(RestoreItem copy, Definition original) {
        if (!copy.isCopy() || original.kind() != ObjectKind.MATERIALIZED_VIEW) {
            return;
        }
        String target = ParsedDefinition.of(original).clause("TO");
        if (!target.isEmpty()
                && target.equals(ParsedDefinition.of(copy.definition()).clause("TO"))) {
            require(copy.target() + " would write into " + target + " as " + copy.source()
                    + " does, so rows may arrive there twice.");
        }
    }

    private static boolean isNew(String before, String after) {
        return !after.isEmpty() && !after.equals(before);
    }
}
