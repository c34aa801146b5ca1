package dev.steward.restore.recovery;

import static java.util.Objects.requireNonNull;

import dev.steward.clickhouse.Session;
import dev.steward.failure.Action;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.failure.Remedy;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Step;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.ReplacementFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.restore.compare.RestoreItem;
import dev.steward.restore.history.UnfinishedEntries;
import dev.steward.restore.step.LiveGuard;
import dev.steward.restore.step.replace.Replacement;
import dev.steward.rows.Rows;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The unfinished entries that a new restore meets. It finishes the changes that they have begun, and clears away the rest. */
public final class EarlierRestores {
    private final Session session;
    private final List<JournalEntry> open;
    private final Predicate<TableName> concerned;
    private final Journal.@Nullable Contents contents;
    private final @Nullable HalfwayChanges halfway;
    private final List<HalfwayChanges.Begun> begun;

    public EarlierRestores(Journal journal, Set<ObjectId> targets, LiveGuard guard, Session session) {
        this.session = session;
        open = UnfinishedEntries.in(journal, session.serverId());
        concerned = name -> targets.contains(ObjectId.of(name));
        // Most of a journal need not be read where nothing is unfinished.
        contents = open.isEmpty() ? null : journal.read();
        halfway = contents == null ? null : new HalfwayChanges(contents, guard, session);
        begun = open.stream()
                .flatMap(entry -> requireNonNull(halfway).begunBy(entry, concerned).stream())
                .toList();
    }

    /** All that are unfinished on this server, newest first. */
    public List<JournalEntry> entries() {
        return open;
    }

    public boolean isAnyHalfway() {
        return !begun.isEmpty();
    }

    /** Whether one of them has begun to put rows of this identity into this table. The identity is empty for no rows. */
    public boolean isFinishing(TableName table, String identity) {
        return begun.stream()
                .anyMatch(
                        change -> change.name().equals(table) && change.source().equals(identity));
    }

    /**
     * The snapshot that an attempt at the same replacement took before it was cut off. The rows that have been inserted since
     * were to stay then, and so they stay now.
     */
    public Optional<TableName> snapshotFor(Replacement repeated, Definition live) {
        return open.stream()
                .filter(entry -> entry.undoes() == null && repeated.liveRows() == ReplacementFacts.LiveRows.LEAVE)
                .flatMap(entry -> entry.factsOf(RowFacts.Replacing.class))
                .map(Replacement::recordedIn)
                .filter(attempt -> attempt.hasSnapshot()
                        && attempt.liveRows() == repeated.liveRows()
                        && attempt.outgoing().uuid() != null
                        && attempt.outgoing().equals(repeated.outgoing())
                        && Objects.equals(attempt.partitions(), repeated.partitions())
                        && !attempt.hasBegun(session))
                .flatMap(attempt -> FoundTable.at(attempt.work().snapshot(), session).stream())
                .filter(snapshot -> Rows.storedTypes(snapshot.definition()).equals(Rows.storedTypes(live)))
                .map(FoundTable::name)
                .findFirst();
    }

    /** A second change on top of one that is halfway would mistake restored rows for rows that a writer has inserted. */
    public void requireNoneHalfway(List<RestoreItem> objects) {
        for (RestoreItem object : objects) {
            boolean isHalfway =
                    begun.stream().anyMatch(change -> ObjectId.of(change.name()).equals(object.target()));
            if (isHalfway && object.differs() && !object.isNew()) {
                throw refusalOf(object.target().table());
            }
        }
    }

    /**
     * For the server's restore, which would set aside the rows that were inserted during the earlier one. A replacement that still has
     * rows to load has changed nothing, and the server may be asked to take its place.
     */
    public void requireNoneHalfwayOrStaged(TableName table) {
        boolean staged = open.stream()
                .filter(entry ->
                        entry.factsOf(PreparationFacts.LoadRows.class).findAny().isEmpty())
                .flatMap(entry -> entry.factsOf(RowFacts.Swap.class))
                .anyMatch(swap -> swap.names().name().equals(table));
        if (staged || isAnyHalfway()) {
            throw refusalOf(table);
        }
    }

    public static Refusal refusalOf(TableName halfway) {
        return new Refusal(
                "An earlier change to " + halfway + " was left halfway.",
                Remedy.of("Finish it or undo it. Then try again, if that is still needed.", Action.RECOVER));
    }

    /** Finishes the begun changes and drops the other staged tables, except those that these objects resume. */
    public List<Step> cleanUpSteps(List<RestoreItem> objects) {
        if (halfway == null) {
            return List.of();
        }
        objects.stream()
                .flatMap(object -> object.load().stream())
                .flatMap(load -> Stream.ofNullable(load.resumed()))
                .forEach(staged -> halfway.keep(staged.earlier().names().aside()));
        return Stream.concat(
                        begun.stream().flatMap(change -> change.finishing().stream()),
                        open.stream().flatMap(entry -> halfway.discarding(entry, concerned).stream()))
                .toList();
    }

    public List<Failure> stranded() {
        return open.stream()
                .filter(entry -> UnfinishedWork.openIn(entry).stream().anyMatch(id -> concerned.test(id.table())))
                .flatMap(entry -> UnfinishedWork.strandedRows(entry, session).stream())
                .toList();
    }

    /** The IDs of the unfinished entries that have nothing left to do once these objects are restored. */
    public List<String> settledBy(Predicate<ObjectId> restored) {
        return open.stream()
                .filter(entry -> entry.undoes() == null
                        && UnfinishedWork.openIn(entry).stream().allMatch(restored)
                        && !isHalfwayElsewhere(entry))
                .map(JournalEntry::id)
                .toList();
    }

    /** A change to a table that this restore leaves out still has to be finished. */
    private boolean isHalfwayElsewhere(JournalEntry entry) {
        return !new HalfwayChanges(requireNonNull(contents), new LiveGuard(), session)
                .begunBy(entry, concerned.negate())
                .isEmpty();
    }
}
