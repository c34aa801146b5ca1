package dev.steward.restore.step.load;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.facts.LoadMode;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.request.Losses;
import dev.steward.restore.request.Permission;
import dev.steward.restore.request.RestoreOptions;
import dev.steward.restore.step.WorkTables;
import dev.steward.rows.Expiry;
import dev.steward.rows.PartList;
import dev.steward.rows.Partition;
import dev.steward.rows.RowCheck;
import dev.steward.rows.RowDifference;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Definition;
import dev.steward.schema.TableEngine;
import dev.steward.schema.Ttls;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.text.Amounts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What must hold for rows that have been loaded, before any of them reaches a live table.
 *
 * @param work for an append, its snapshot shows the rows that the live table had
 */
public record LoadChecks(RestoreOptions options, RowLoad load, TableName name, WorkTables work) {
    /** Until the checks are done, no TTL and no merge may take rows from the staged table. */
    List<String> heldMerges(Session session) {
        return Stream.of(
                        Optional.of("TTL MERGES").filter(any -> Ttls.anyIn(load.storage())),
                        Optional.of("MERGES").filter(any -> mayRegroup(session)))
                .flatMap(Optional::stream)
                .toList();
    }

    /** Whether the staged table is not what the backup holds. */
    Optional<Failure> damageOf(TableName staged, Collection<SavedPartition> loaded, Session session) {
        // The fingerprint of a merging table is that of its winning rows, and other rows win under other keys.
        boolean fingerprinted =
                !options.allows(Permission.NO_FINGERPRINT) && !(mayRegroup(session) && regrouped(staged, session) > 0);
        List<String> hashed = fingerprinted ? load.source().hashed() : List.of();
        return RowCheck.faultOf(staged, Ttls.without(load.storage()), hashed, loaded, session);
    }

    /**
     * Refuses what would lose or double rows, unless the user has accepted it.
     *
     * @return what the user is to be told of that which they have accepted
     */
    String requireHarmless(TableName staged, Session session) {

        long regrouped = mayRegroup(session) ? regrouped(staged, session) : 0;
        if (regrouped > 0) {
            refuseUnlessAccepted("The key of " + name + " depends on the time zone, and the backup was made in "
                    + load.timeZone() + ". On this server " + Amounts.count(regrouped, "row")
                    + " would be merged with other rows than there.");
        }
        if (load.mode() == LoadMode.PARTITIONS
                && !load.partitions()
                        .containsAll(PartList.of(staged, List.of(), session).partitions())) {
            throw new Refusal(
                    "On this server the backup's rows fall into other partitions of " + name
                            + ", perhaps because of its time zone.",
                    Remedy.of("Restore the table under another name.", Action.OTHER_NAME));
        }
        if (load.mode() == LoadMode.APPEND && !options.acceptsLoss()) {
            duplicates(staged, rowsToMeet(session), session).ifPresent(this::refuseUnlessAccepted);
        }
        return Losses.requireUnexpired(
                name, Expiry.in(staged, load.storage(), session), options, load.mode() == LoadMode.WHOLE);
    }

    /**
     * Where the order of a key's rows matters, appended rows must not follow those that were inserted during the load either. A sum
     * has no order, and a ReplacingMergeTree gets such rows back after the appended ones.
     */
    private TableName rowsToMeet(Session session) {
        Definition table = load.storage();
        return Rows.areMerged(table)
                        && !Rows.areReplaced(table)
                        && !TableEngine.of(table).plainName().equals("SummingMergeTree")
                ? Rows.holderOf(name, FoundTable.required(name, session).definition())
                : work.snapshot();
    }

    private Optional<String> duplicates(TableName staged, TableName into, Session session) {
        List<String> shared = List.of();
        if (load.storage().isMergeTree()) {
            List<String> partitions = PartList.of(staged, List.of(), session).partitions();
            shared = PartList.of(into, partitions, session).partitions();
            if (partitions.isEmpty() || shared.isEmpty()) {
                return Optional.empty();
            }
        }
        if (Rows.areMerged(load.storage())) {
            return Optional.of(Losses.ofAppendingByKey(name))
                    .filter(any -> Rows.countIn(into, load.storage(), session) > 0);
        }
        // The backup's rows get defaults in a newer column, where the same rows in the table may have been given
        // values.
        var newer = new ArrayList<>(Rows.storedColumns(load.storage()));
        newer.removeAll(Rows.storedColumns(load.source().storage()));
        long rows = RowDifference.inBoth(
                staged, into, RowDifference.hashOf(load.storage(), newer), Partition.filterOf(shared), session);
        return Optional.of(Amounts.number(rows) + " of the backup's rows " + (rows == 1 ? "is" : "are") + " already in "
                        + name + ". Appending would duplicate them.")
                .filter(any -> rows > 0);
    }

    private boolean mayRegroup(Session session) {
        return ZoneShift.mayAffect(load.storage(), load.timeZone(), session);
    }

    private long regrouped(TableName staged, Session session) {
        return ZoneShift.regrouped(staged, load.storage(), load.timeZone(), session);
    }

    private void refuseUnlessAccepted(String loss) {
        Losses.require(List.of(Losses.note(loss)), options.acceptsLoss());
    }
}
