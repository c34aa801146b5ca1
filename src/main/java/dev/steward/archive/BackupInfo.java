package dev.steward.archive;

import dev.steward.profile.Version;
import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a list of backups shows about one of them.
 *
 * @param format the {@link BackupFormat#name} of its format
 * @param bytes its size, as far as its format records it; 0 if that is not known
 * @param error why it failed or cannot be read; otherwise empty
 */
public record BackupInfo(
        String name,
        String format,
        State state,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        Origin origin,
        Traits traits,
        long bytes,
        String error) {
    public enum State {
        WRITING("creating"),
        COMPLETE("created"),
        FAILED("failed"),
        DELETING("deleting"),
        PARTLY_DELETED("partially_deleted"),
        /** The backup records a state that Steward does not know. */
        UNKNOWN("unknown"),
        UNREADABLE("unreadable");

        private final String word;

        State(String word) {
            this.word = word;
        }

        /** The word that catalogues store and the command line prints. Scripts rely on it. */
        @Override
        public String toString() {
            return word;
        }
    }

    /** Where a backup came from. The writer is the program that made it, with its version. */
    public record Origin(String host, String serverVersion, String writer) {
        public static final Origin UNKNOWN = new Origin("", "", "");
        private static final String STEWARD = "steward ";

        /** For a backup that this program is about to make. */
        public static Origin ofSteward(String host, String serverVersion) {
            return new Origin(host, serverVersion, STEWARD + Version.current());
        }

        public boolean isSteward() {
            return writer.startsWith(STEWARD);
        }
    }

    /**
     * How a backup was made. A text is empty where the backup does not record it.
     *
     * @param layout the variant of its format, for display only
     * @param selectionId equal for Steward's backups of the same selection, and empty for backups of everything
     * @param keyId equal for Steward's backups under the same key
     * @param covers what the user chose, in a few words
     * @param lacksRows whether the backup lacks rows that could not be saved
     * @param incremental whether it keeps rows where Steward's other backups in the repository can share them
     * @param reusedBytes how much of its size an earlier backup had written
     * @param shards how many its cluster had, if Steward has backed up a whole cluster; otherwise 0
     */
    public record Traits(
            boolean schemaOnly,
            boolean encrypted,
            String layout,
            String selectionId,
            String keyId,
            boolean lacksCredentials,
            String covers,
            boolean lacksRows,
            boolean incremental,
            long reusedBytes,
            int shards) {
        /** For a backup that Steward has not made. */
        public static Traits of(boolean schemaOnly, boolean encrypted, String layout, boolean lacksRows) {
            return new Traits(schemaOnly, encrypted, layout, "", "", false, "", lacksRows, false, 0, 0);
        }
    }

    /** For an entry of which only the state is known. */
    public static BackupInfo bare(String name, String format, State state, String why) {
        return new BackupInfo(
                name, format, state, null, null, Origin.UNKNOWN, Traits.of(false, false, "", false), 0, why);
    }

    /** For a complete backup that records only one time. */
    public static BackupInfo complete(
            String name, String format, @Nullable Instant time, Origin origin, Traits traits, long bytes) {
        return new BackupInfo(name, format, State.COMPLETE, time, time, origin, traits, bytes, "");
    }

    public boolean isComplete() {
        return state == State.COMPLETE;
    }

    /** Whether it is one shard's part of a cluster's backup. */
    public boolean isShard() {
        return name.contains(SavedCluster.FOLDER);
    }

    public boolean isReadable() {
        return state != State.UNREADABLE;
    }

    public boolean isStewards() {
        return origin.isSteward();
    }

    /** Whether ClickHouse's own BACKUP has written it. */
    public boolean isNative() {
        return format().equals("native");
    }

    /** The program that wrote it, if that was not Steward. */
    public String tool() {
        return switch (format) {
            case "native" -> "ClickHouse";
            case "altinity" -> "clickhouse-backup";
            default -> format;
        };
    }

    public String host() {
        return origin.host();
    }

    /** "schema and rows", or the like. Empty if the backup cannot be read. */
    public String holds() {
        if (!isReadable()) {
            return "";
        }
        return traits.schemaOnly()
                ? "schema, no rows"
                : traits.lacksRows() ? "schema and some rows" : "schema and rows";
    }

    /** What the user chose, in a few words. Empty if it is not known. */
    public String covers() {
        return !traits.covers().isEmpty() || !isStewards()
                ? traits.covers()
                : traits.selectionId().isEmpty() ? "all databases" : "a selection";
    }

    /** Empty if it is not known. */
    public String started() {
        return startedAt == null ? "" : Times.exact(startedAt);
    }

    /** "431 MB", or "431 MB (5.2 MB new)" for an incremental backup. Empty if it is not known. */
    public String size() {
        String added = reusedBytes() == 0 ? " (all new)" : " (" + Amounts.bytes(addedBytes()) + " new)";
        return bytes == 0 ? "" : Amounts.bytes(bytes) + (traits.incremental() ? added : "");
    }

    public long reusedBytes() {
        return traits.reusedBytes();
    }

    /** By how much the backup made its repository grow. */
    public long addedBytes() {
        return bytes - reusedBytes();
    }

    /** The same backup, with what its writer knows only at the end. */
    public BackupInfo holding(Coverage coverage, long reused) {
        var known = new Traits(
                traits.schemaOnly,
                traits.encrypted,
                traits.layout,
                traits.selectionId,
                traits.keyId,
                !coverage.masked().isEmpty(),
                traits.covers,
                !coverage.unsaved().isEmpty(),
                traits.incremental,
                reused,
                traits.shards);
        return new BackupInfo(name, format, state, startedAt, endedAt, origin, known, bytes, error);
    }

    /** The same backup in its next state. */
    public BackupInfo in(State next, @Nullable Instant end, long size, String why) {
        return new BackupInfo(name, format, next, startedAt, end, origin, traits, size, why);
    }
}
