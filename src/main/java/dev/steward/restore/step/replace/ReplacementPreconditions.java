package dev.steward.restore.step.replace;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.restore.step.LiveRowsSnapshot;
import dev.steward.restore.step.StatementsStep;
import dev.steward.rows.Mutation;
import dev.steward.rows.PartList;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveObject;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.table.Dependents;
import dev.steward.table.FoundTable;
import dev.steward.table.MergePause;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the plan of a replacement saw, and what must still hold when it runs.
 *
 * @param planned the live table before an earlier step of the same plan alters it
 * @param readers the views that must work with the staged table
 * @param feedsViews whether an insert into the live table fires a materialized view
 */
public record ReplacementPreconditions(
        Definition planned,
        Definition live,
        Definition staged,
        List<LiveObject> readers,
        List<TableName> dictionaries,
        boolean feedsViews) {
    public static ReplacementPreconditions of(
            TableName name, Definition live, Definition staged, List<LiveObject> readers, Dependents dependents) {
        ObjectId id = ObjectId.of(name);
        return new ReplacementPreconditions(
                live, live, staged, readers, dependents.dictionariesOn(id), dependents.anyFiresOn(id));
    }

    public ReplacementPreconditions alteredFrom(Definition before) {
        return new ReplacementPreconditions(before, live, staged, readers, dictionaries, feedsViews);
    }

    /** Refuses if the table's definition has changed. New rows alone do not make a plan stale. */
    void check(Replacement replacement, Session session) {
        TableName holder = replacement.holder();
        Predicate<Definition> isAsPlanned = found ->
                found.equals(planned) || (Objects.equals(found.uuid(), live.uuid()) && found.isEquivalentTo(live));
        StatementsStep.requireCurrent(holder, found -> isAsPlanned.test(found.definition()), session);
        // A mutation would never reach the copy of a part, and would go on in a table that has been set aside.
        if (live.isMergeTree()) {
            MergePause.requireNoMutation(holder, session);
        }
    }

    /**
     * Makes sure, just before the old rows leave, that the later ones can be told from them and carried back.
     *
     * @return what the user is to be told, if they have accepted that this is not so
     */
    String requireLateRowsSeparable(Replacement replacement, MergePause pause, Session session) {
        check(replacement, session);
        if (!replacement.hasSnapshot()) {
            return "";
        }
        LiveRowsSnapshot snapshot = replacement.snapshot();
        TableName name = replacement.holder();
        LiveRowsSnapshot.Signature then = snapshot.signature(session);
        LiveRowsSnapshot.Signature now =
                LiveRowsSnapshot.Signature.of(new FoundTable(name, live, true), replacement.scope(), session);
        boolean kept = replacement.liveRows() == ReplacementFacts.LiveRows.KEPT;
        if (kept && now.mutation() > then.mutation()) {
            throw new Refusal(
                    "Rows of " + name + " were changed or deleted during the work.",
                    "Nothing was changed. Plan again.");
        }
        if (!now.inserts().equals(then.inserts()) && !replacement.acceptsLoss()) {
            obstacle(replacement, session).ifPresent(why -> refuse(name, why));
        }
        boolean mutated = now.mutation() > then.mutation() || Mutation.isUnderWayOn(name, session);
        if (!live.isMergeTree() || (Rows.keepTheirValues(live) && !mutated)) {
            return "";
        }
        if (MergePause.isPossible(name, session)) {
            pause.start(Set.of(name), session);
        }
        PartList parts = PartList.of(name, replacement.scope(), session);
        if (snapshot.isIntactIn(parts, session) || (!mutated && CarryLateRows.findsWinners(replacement, live))) {
            return "";
        }
        if (parts.insertsSignature().equals(then.inserts()) || replacement.acceptsLoss()) {
            snapshot.retake(pause, session);
            if (snapshot.signature(session).inserts().equals(then.inserts())) {
                return "";
            }
        }
        if (!replacement.acceptsLoss()) {
            refuse(
                    name,
                    (mutated ? "A mutation" : "A merge")
                            + " has mixed the new rows with the old ones, so they could not be kept in the table.");
        }
        return "Rows that were inserted into " + name
                + " during the work could not be told from the old ones, and are set aside with them.";
    }

    private Optional<String> obstacle(Replacement replacement, Session session) {
        if (!replacement.isSwap() && Rows.areReplaced(live) && !MergePause.isPossible(replacement.holder(), session)) {
            return Optional.of(
                    "Steward cannot pause its merges, which takes ClickHouse 25.2, the grant SYSTEM MERGES, and SELECT on system.processes and system.mutations, so a restored row could win over a newer one.");
        }
        if (replacement.isSwap() && replacement.outgoing().uuid() == null) {
            return Optional.of("Its database cannot swap two tables in one step, so an insert could fail.");
        }
        if (Stream.of(live, staged).anyMatch(table -> !table.isMergeTree() && Rows.areMerged(table))) {
            return Optional.of(
                    "Its engine keeps one row for each key, so the new rows cannot be told from the old ones.");
        }
        return Optional.of(
                        "The new rows could only be inserted again, and its materialized views would process them twice.")
                .filter(why -> feedsViews && !staged.isMergeTree());
    }

    private static void refuse(TableName name, String why) {
        throw new Refusal(
                name + " is being written to. " + why,
                Remedy.of(
                        "The table was not changed. Restore under another name, or accept that rows inserted during the work may be set aside.",
                        Action.OTHER_NAME,
                        Action.ACCEPT_LOSS));
    }
}
