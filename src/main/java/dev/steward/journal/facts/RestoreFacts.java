package dev.steward.journal.facts;

import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The steps of restores, of undrops, and of the undoing of those. */
public sealed interface RestoreFacts extends StepFacts permits AccessFacts, ObjectFacts, PreparationFacts, RowFacts {
    /** Every kind must say how it is undone, so that the compiler finds one that has been forgotten. */
    void undo(Undoer undoer);

    /** The live object that the step is about, if any. */
    default Optional<ObjectId> subject() {
        return swapNames().map(names -> ObjectId.of(names.name()));
    }

    /** Plans the undoing of one step. */
    interface Undoer {
        void keepDatabase();

        /** Takes back all that the entry has done to accounts, because one account may have several steps. */
        void revertAccounts();

        /** Sets aside an object that the step has made live. */
        void setAside(TableName name, @Nullable UUID uuid, OnCluster cluster);

        void bringBack(ObjectFacts.SetAside step);

        void close(ObjectFacts.OpenAside step);

        void revertQuery(ObjectFacts.ModifyView step);

        void dropColumn(ObjectFacts.AddColumn step);

        /** {@code before} is the body of the earlier statement, and is empty if the step has created the object. */
        void revertGlobal(ObjectKind kind, String name, String before, String digest, OnCluster cluster);

        void revertReplacement(RowFacts.Replacing step);

        void revertAppend(RowFacts.MoveRows step);
    }
}
