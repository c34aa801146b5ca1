package dev.steward.restore.compare;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Note;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.RestoreRequest;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.References;
import dev.steward.schema.RowPolicies;
import dev.steward.schema.TableEngine;
import dev.steward.schema.UnknownCall;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import dev.steward.sql.Tokenizer;
import dev.steward.table.Dependents;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Finds how an object that is restored under another name would expose the original's rows, or touch the original. */
public final class CopyChecks {
    /** How the server's own documentation names an argument that leads to a table. */
    private static final String TAKES_A_NAME = "(?i)[(, \\[\']\\w*(database|table|dict(ionary)?)(_name)?[,)\'\\]]";

    private CopyChecks() {}

    public static List<Note> of(
            List<RestoreItem> objects, RestoreRequest request, DependencyGraph graph, Session session) {
        List<RestoreItem> tables =
                objects.stream().filter(object -> object.target().isTable()).toList();
        Optional<RowPolicies> policies =
                tables.stream().anyMatch(RestoreItem::isCopy) ? RowPolicies.read(session) : Optional.empty();
        var notes = new ArrayList<Note>();
        for (RestoreItem object : tables) {
            if (object.isCopy()) {
                notes.addAll(Losses.notes(sharedTarget(object, request.backup().definitionOf(object.source()))));
                notes.addAll(Losses.notes(sharedStorage(object, tables, request.backup())));
            }
            if (object.isCopy() && object.owner() == null) {
                notes.addAll(ofPolicies(object.source().table(), object.table(), object.rows() != null, policies));
            }
            request.renaming()
                    .databases()
                    .forEach((old, mapped) ->
                            notes.addAll(ofCalls(object, graph.of(object.source()), old, mapped, session)));
        }
        return notes;
    }

    /** A row policy belongs to a name, so it does not protect the same rows under another name. */
    public static List<Note> ofPolicies(
            TableName original, TableName copy, boolean getsRows, Optional<RowPolicies> policies) {
        List<String> lacking =
                policies.map(known -> known.lackedBy(copy, original)).orElse(List.of());
        if (!lacking.isEmpty()) {
            return List.of(Losses.note(original + " has row policies that " + copy + " lacks: " + Amounts.some(lacking)
                    + ". The users whom these policies restrict could read every row of the copy. To prevent that, create the same policies on "
                    + copy + " first."));
        }
        return policies.isEmpty() && getsRows
                ? List.of(Losses.note("This user may not read system.row_policies, so it is not known whether " + copy
                        + " would show rows that a policy hides in " + original + "."))
                : List.of();
    }

    private static Optional<String> sharedTarget(RestoreItem copy, Definition original) {
        String target = original.kind() == ObjectKind.MATERIALIZED_VIEW ? original.clause("TO") : "";
        return Optional.of(copy.target() + " would write into " + target + " as " + copy.source()
                        + (original.isRefreshable() && !original.appendsOnRefresh()
                                ? " does, and overwrite it at each refresh."
                                : " does, so rows may arrive there twice."))
                .filter(any ->
                        !target.isEmpty() && target.equals(copy.definition().clause("TO")));
    }

    /** A copy whose engine still names the original's table, file or remote system writes there: by itself if a copied view feeds it. */
    private static Optional<String> sharedStorage(RestoreItem copy, List<RestoreItem> all, Backup backup) {
        TableEngine engine = TableEngine.of(copy.definition());
        if (copy.definition().kind() != ObjectKind.TABLE
                || engine.arguments().isEmpty()
                || !Tokenizer.significant(engine.text())
                        .equals(Tokenizer.significant(TableEngine.of(backup.definitionOf(copy.source()))
                                .text()))) {
            return Optional.empty();
        }
        boolean isFed = all.stream()
                .anyMatch(view -> view.definition().kind() == ObjectKind.MATERIALIZED_VIEW
                        && view.definition().target().equals(Optional.of(copy.table())));
        boolean shares = Rows.areAtFixedPath(copy.definition())
                || engine.name().equals("Buffer")
                || (isFed && !engine.storesRows());
        return Optional.of("Rows that are written to " + copy.target() + " would go to the same place as those of "
                        + copy.source() + ": ENGINE = " + Secrets.masked(engine.text()) + ".")
                .filter(any -> shares);
    }

    /** A copy has the original's consumer group, and starts to consume once a view reads it. An earlier restore may have created it. */
    public static List<Note> ofConsumers(Collection<RestoreItem> chosen, List<RestoreItem> toCreate) {
        return chosen.stream()
                .filter(copy -> copy.isCopy()
                        && TableEngine.of(copy.definition()).isConsumer()
                        && toCreate.stream()
                                .anyMatch(view ->
                                        Dependents.sourceOf(view.definition()).equals(Optional.of(copy.table()))))
                .map(copy -> Losses.note(copy.target() + " would consume from the same queue as " + copy.source()
                        + ", which would then miss the messages that the copy takes."))
                .toList();
    }

    /** A call that still names the old database would read the original, and not the copy. */
    private static List<Note> ofCalls(
            RestoreItem object, References original, String old, String mapped, Session session) {
        return original.unknownCalls().stream()
                .filter(call -> !old.equals(mapped)
                        && call.mayName(old)
                        && (call.isTable() || takesAName(call.function(), session)))
                .map(UnknownCall::function)
                .distinct()
                .map(function -> Losses.note(
                        object.target() + " calls " + function + " with an argument that may be the database " + old
                                + ". Steward does not know what that argument means and leaves it as it is, so the copy may use "
                                + old + " and not " + mapped + "."))
                .toList();
    }

    private static boolean takesAName(String function, Session session) {
        return session.exists(
                Sql.of("SELECT 1 FROM system.functions WHERE name = ? AND match(syntax, ?)", function, TAKES_A_NAME));
    }
}
