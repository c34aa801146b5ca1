package dev.steward.faults;

import dev.steward.journal.JournalEntry;

/** A command, the server that it starts from, and the promises that hold however it ends. */
interface Scenario {
    enum Remedy {
        REPEAT,
        RECOVER,
        UNDO
    }

    String name();

    /** Returns the command. */
    String prepare(Rig rig);

    /** Right after the fault. */
    void check(Rig rig, boolean reportedSuccess);

    /** Repeats, finishes or undoes the command, and holds the end to being clean. */
    void recover(Rig rig, String command, Remedy remedy);

    /** Once the round has ended, well or not. */
    default void tidy(Rig rig) {}

    /** Takes back each entry of this round that stands, newest first. */
    static void undoAll(Rig rig) {
        for (JournalEntry entry : rig.standing()) {
            Rig.Outcome undo = rig.steward("undo --force " + entry.id());
            // The entry that starts the server's restore of a table changes only a staged table.
            if (!undo.err().contains("That entry has changed no live table")) {
                undo.succeeds();
            }
        }
    }
}
