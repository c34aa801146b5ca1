package dev.steward.faults;

/** A command, the server that it starts from, and the promises that hold however it ends. */
interface Scenario {
    String name();

    /** Returns the command. */
    String prepare(Rig rig);

    /** Right after the fault. */
    void check(Rig rig, boolean reportedSuccess);

    /** Repeats the command or undoes it, and holds the end to being clean. */
    void recover(Rig rig, String command, boolean byUndo);

    /** Takes back each entry that stands, newest first. */
    static void undoAll(Rig rig) {
        for (int left = rig.journal().entries().size(); left >= 0; left--) {
            Rig.Outcome undo = rig.steward("undo --force");
            if (undo.err().contains("No change on this server is left")) {
                return;
            }
            undo.succeeds();
        }
        throw new AssertionError("Undo does not come to an end");
    }
}
