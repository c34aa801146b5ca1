package dev.steward.faults;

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
        rig.standing()
                .forEach(entry -> rig.steward("undo --force " + entry.id()).succeeds());
    }
}
