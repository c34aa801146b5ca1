package dev.steward.restore.compare;

import static java.util.Objects.requireNonNull;

import dev.steward.journal.Change;
import dev.steward.journal.facts.LoadMode;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.TableName;
import dev.steward.table.FoundTable;
import dev.steward.table.Replication;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One object of a restore.
 *
 * @param definition as it is to be, with its references renamed
 * @param live what the server has under the target's name
 * @param rows those that come with it
 * @param newUuid the one that it gets if it is created
 * @param owner the TimeSeries table whose inner table it is, and that creates it
 */
public record RestoreItem(
        ObjectId source,
        ObjectId target,
        Definition definition,
        @Nullable Definition live,
        Presence presence,
        @Nullable IncomingRows rows,
        UUID newUuid,
        @Nullable ObjectId owner) {
    public static RestoreItem of(
            ObjectId source, ObjectId target, Definition definition, @Nullable Definition live, LiveSchema schema) {
        Presence presence = Presence.of(live, () -> definition, schema);
        return new RestoreItem(source, target, definition, live, presence, null, UUID.randomUUID(), null);
    }

    /** Its rows, if Steward loads them. */
    public Optional<RowLoad> load() {
        return rows instanceof RowLoad load ? Optional.of(load) : Optional.empty();
    }

    public boolean differs() {
        return presence != Presence.IDENTICAL;
    }

    /** Whether the server has nothing under its name. */
    public boolean isNew() {
        return live == null;
    }

    public TableName table() {
        return target.table();
    }

    public boolean isCopy() {
        return !source.equals(target);
    }

    public boolean isAppended() {
        return rows != null && rows.mode() == LoadMode.APPEND;
    }

    /** Whether the live table stays, and gets the rows. A replicated table does if it can, because its other replicas then follow by themselves. */
    public boolean isFilledInPlace() {
        return rows != null
                && live != null
                && (rows.mode() != LoadMode.WHOLE
                        || owner != null
                        || (rows instanceof RowLoad && isReplicatedWithOtherRows()));
    }

    /** The same for a table that had no rows in the backup. */
    public boolean isEmptiedInPlace() {
        return rows == null && isReplicatedWithOtherRows();
    }

    private boolean isReplicatedWithOtherRows() {
        return presence == Presence.OTHER_ROWS
                && live != null
                && live.kind() == ObjectKind.TABLE
                && Replication.pathOf(live).isPresent();
    }

    public FoundTable liveObject() {
        return new FoundTable(target.table(), requireNonNull(live), true);
    }

    RestoreItem definedAs(Definition other, LiveSchema schema) {
        return new RestoreItem(
                source, target, other, live, Presence.of(live, () -> other, schema), rows, newUuid, owner);
    }

    public RestoreItem with(Presence otherPresence, @Nullable IncomingRows otherRows) {
        return new RestoreItem(source, target, definition, live, otherPresence, otherRows, newUuid, owner);
    }

    RestoreItem ownedBy(ObjectId table) {
        return new RestoreItem(source, target, definition, live, presence, rows, newUuid, table);
    }

    public Change forReview() {
        Change.Kind kind = switch (presence) {
            case MISSING -> Change.Kind.NEW;
            case DIFFERENT, OTHER_ROWS, ROWS_UNKNOWN -> Change.Kind.CHANGED;
            case IDENTICAL -> Change.Kind.UNCHANGED;
        };
        boolean alike = presence == Presence.IDENTICAL || presence == Presence.OTHER_ROWS;
        return Comparison.change(target, kind, alike ? definition : live, definition, rowsInWords());
    }

    private List<String> rowsInWords() {
        if (rows == null) {
            return presence == Presence.OTHER_ROWS ? List.of("- its rows, as it had none in the backup") : List.of();
        }
        String saved = rows.inWords() + " from the backup";
        String now = Amounts.count(rows.liveRows(), "live row");
        return List.of(
                switch (rows.mode()) {
                    case WHOLE -> live == null ? "+ " + saved : "~ " + now + " → " + saved;
                    case PARTITIONS ->
                        (rows.partitions().size() == 1 ? "~ partition " : "~ partitions ")
                                + Amounts.some(rows.partitions()) + ": " + now + " → " + saved;
                    case APPEND -> "+ " + saved + ", beside its " + now;
                });
    }
}
