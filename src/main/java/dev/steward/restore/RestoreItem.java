package dev.steward.restore;

import static java.util.Objects.requireNonNull;

import dev.steward.journal.Change;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Definition;
import dev.steward.schema.LiveSchema;
import dev.steward.schema.ObjectId;
import dev.steward.text.Amounts;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One object of a restore.
 *
 * @param definition as it is to be, with its references renamed
 * @param live what the server has under the target's name
 * @param load the rows that come with it
 * @param newUuid the one that it gets if it is created
 * @param owner the TimeSeries table whose inner table it is, and that creates it
 */
record RestoreItem(
        ObjectId source,
        ObjectId target,
        Definition definition,
        @Nullable Definition live,
        Presence presence,
        @Nullable RowLoad load,
        UUID newUuid,
        @Nullable ObjectId owner) {
    static RestoreItem of(
            ObjectId source, ObjectId target, Definition definition, @Nullable Definition live, LiveSchema schema) {
        return new RestoreItem(
                source,
                target,
                definition,
                live,
                Presence.of(live, () -> definition, schema),
                null,
                UUID.randomUUID(),
                null);
    }

    boolean isCopy() {
        return !source.equals(target);
    }

    boolean isAppended() {
        return load != null && load.mode() == RowLoad.Mode.APPEND;
    }

    /** Whether the live table stays, and gets the rows. */
    boolean isFilledInPlace() {
        return load != null && live != null && (load.mode() != RowLoad.Mode.WHOLE || owner != null);
    }

    FoundTable liveObject() {
        return new FoundTable(target.table(), requireNonNull(live), true);
    }

    RestoreItem definedAs(Definition other, LiveSchema schema) {
        return new RestoreItem(
                source, target, other, live, Presence.of(live, () -> other, schema), load, newUuid, owner);
    }

    RestoreItem with(Presence otherPresence, @Nullable RowLoad otherLoad) {
        return new RestoreItem(source, target, definition, live, otherPresence, otherLoad, newUuid, owner);
    }

    RestoreItem ownedBy(ObjectId table) {
        return new RestoreItem(source, target, definition, live, presence, load, newUuid, table);
    }

    Change forReview() {
        Change.Kind kind = switch (presence) {
            case MISSING -> Change.Kind.NEW;
            case DIFFERENT, OTHER_ROWS, ROWS_UNKNOWN -> Change.Kind.CHANGED;
            case IDENTICAL -> Change.Kind.UNCHANGED;
        };
        boolean alike = presence == Presence.IDENTICAL || presence == Presence.OTHER_ROWS;
        return Comparison.change(target, kind, alike ? definition : live, definition, rowsInWords());
    }

    private List<String> rowsInWords() {
        if (load == null) {
            return presence == Presence.OTHER_ROWS ? List.of("- its rows, as it had none in the backup") : List.of();
        }
        String rows = SavedPartition.extentOf(load.slices()) + " from the backup";
        String now = Amounts.count(load.liveRows(), "live row");
        return List.of(
                switch (load.mode()) {
                    case WHOLE -> live == null ? "+ " + rows : "~ " + now + " → " + rows;
                    case PARTITIONS -> "~ partitions " + Amounts.some(load.partitions()) + ": " + now + " → " + rows;
                    case APPEND -> "+ " + rows + ", beside its " + now;
                });
    }
}
