package dev.steward.faults;

/** What can go wrong at one request. */
enum Fault {
    /** The request never arrives. */
    CUT,

    /** Only its beginning does. */
    CUT_REQUEST,

    /** It is carried out, and no reply comes. */
    LOST_REPLY,

    CUT_REPLY,

    /** It stands still, the user gives up, and then it arrives after all. */
    STALL,

    /** This one request gets such an error as the next fault's. */
    ERROR_ONCE,

    /** From here on, S3 answers 500 and the server has no memory. */
    ERROR,

    /** From here on, S3 and the server have no space. */
    FULL_REMOTE_DISK,

    /** From here on, Steward can write to no file. */
    FULL_LOCAL_DISK,

    CANCEL,

    KILL_STEWARD_BEFORE,
    KILL_STEWARD_AFTER,

    /** While it is at work on the request, or just after. */
    KILL_SERVER;

    boolean needsOwnProcess() {
        return this == FULL_LOCAL_DISK || this == KILL_STEWARD_BEFORE || this == KILL_STEWARD_AFTER;
    }
}
