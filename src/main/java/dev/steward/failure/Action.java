package dev.steward.failure;

/** What a user can choose to do about a failure. The command line shows each as a flag or a command, and the window as a button. */
public enum Action {
    // Options of a restore or another plan.
    REPLACE("Replace the live table"),
    APPEND("Append the rows"),
    OTHER_NAME("Restore under another name"),
    OTHER_DATABASE("Restore into another database"),
    SINGLE_TABLE("Restore one table"),
    SCHEMA_ONLY("Restore the definition only"),
    KEEP_ROWS("Keep the live rows"),
    EMPTY("Restore it empty"),
    ACCEPT_LOSS("Accept the risk"),
    ALLOW_INCOMPLETE("Accept an incomplete backup"),
    EXCLUDE("Leave those objects out"),
    WITH_DEPENDENCIES("Include what it needs"),
    WITHOUT_TTL("Restore without TTLs"),
    DROP_EXPIRED("Let the TTL remove the expired rows"),
    SKIP_PENDING("Skip the pending mutations"),
    APPLY_PENDING("Apply the pending mutations"),
    NO_FINGERPRINT("Skip the checksum of the rows"),
    START_STREAMS("Start the consumers and refreshes"),
    OTHER_DEFINER("Choose another definer"),
    GIVE_CREDENTIALS("Give the hidden credentials"),
    ON_CLUSTER("Name the cluster"),
    APPLY_PATCHES("Write the updates into the parts first"),
    WHOLE_CLUSTER("Restore the whole cluster"),
    SHARD_ADDRESS("Give the address of the shard"),
    OTHER_SHARD("Use that shard's rows on this server"),
    MERGE_SHARDS("Restore the rows of all shards here"),
    FROM_SHARD("Restore the rows of one shard"),
    ACCOUNTS("Restore the accounts too"),
    ACCOUNTS_ONLY("Restore only the accounts"),
    OVERWRITE_ACCOUNTS("Overwrite the accounts that differ"),
    DROPPED_COLUMNS("Get the dropped columns back"),
    VIEWS_FROM("Take the views from another repository"),
    WITHOUT_VIEWS("Undrop without the views"),
    FORCE("Go ahead anyway"),
    // Options of a backup or a repository.
    RESUME_BACKUP("Resume the backup"),
    PLAIN_SECRETS("Save the credentials unencrypted"),
    SHARE_REPOSITORY("Back up there anyway"),
    GIVE_KEY("Give the encryption key"),
    CHUNK_SIZE("Give the chunk size"),
    GIVE_ARCHIVE_PASSWORD("Give the password of the zip"),
    LOCATE_BASE("Say where the base is"),
    // Options of a connection, of states and of CDC tables.
    TRUST_HOST_KEY("Trust this host key"),
    GIVE_PASSWORD("Give the password"),
    CLIENT_CERTIFICATE("Give a client certificate"),
    TLS_NAME("Give the name on the certificate"),
    TLS_CA("Give the CA file"),
    NAME_STATE_TABLES("Name the state tables"),
    STATE_ID("Name the state"),
    STATE_PATTERN("Choose states by a pattern"),
    ROW_KEY("Choose the key"),
    ROW_FILTER("Choose the rows"),
    SOURCE_KEY("Name the source's key"),
    // Other tasks.
    RECOVER("Finish the unfinished work"),
    UNDO_ENTRY("Undo it"),
    UNDROP("Undrop it"),
    REWIND_STATE("Rewind to this backup's bookmark"),
    OPEN_ASIDE("Open the set-aside table"),
    CLOSE_ASIDE("Close the set-aside table"),
    CLEAR_LOCKS("Clear the lock"),
    CREATE_STATE_TABLES("Create the state tables"),
    STEWARD_BACKUP("Back up with Steward"),
    SERVER_SIDE_BACKUP("Back up on the server"),
    WATCH_OPERATION("Continue this restore"),
    SHOW_OPERATIONS("Show the server's backups and restores"),
    SHOW_ASIDE("Show the set-aside tables"),
    SHOW_MUTATIONS("Show the mutations"),
    SHOW_LOCKS("Show the locks"),
    SHOW_JOURNAL("Show the journal"),
    SHOW_STATE_HISTORY("Show the state's history"),
    SHOW_SNAPSHOTS("Show the snapshots"),
    SHOW_CDC_TABLES("Show the CDC tables"),
    SHOW_SCHEDULES("Show the schedules"),
    REPLACE_SCHEDULE("Change the existing schedule"),
    SHOW_CONNECTIONS("Show the saved connections"),
    SHOW_REPOSITORIES("Show the saved repositories");

    private final String label;

    Action(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
