package dev.steward.archive;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a backup's light catalogue says.
 *
 * @param state in ch-backup's words, or {@link #UNREADABLE}
 * @param writer the program and version that made it
 * @param error why it failed or cannot be read; otherwise empty
 */
public record BackupSummary(
        String name,
        String state,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        String host,
        String serverVersion,
        String writer,
        boolean schemaOnly,
        String error) {
    public static final String CREATING = "creating";
    public static final String CREATED = "created";
    public static final String FAILED = "failed";
    public static final String UNREADABLE = "unreadable";

    static BackupSummary unreadable(String name, String why) {
        return new BackupSummary(name, UNREADABLE, null, null, "", "", "", false, why);
    }

    public boolean isComplete() {
        return state.equals(CREATED);
    }

    public boolean isReadable() {
        return !state.equals(UNREADABLE);
    }

    public String holds() {
        return !isReadable() ? "" : schemaOnly ? "schema" : "schema and rows";
    }

    BackupSummary ended(String outcome, Instant time, String why) {
        return new BackupSummary(name, outcome, startedAt, time, host, serverVersion, writer, schemaOnly, why);
    }
}
