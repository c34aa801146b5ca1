package dev.steward.archive;

import dev.steward.text.Amounts;
import dev.steward.text.Times;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a backup's light catalogue says.
 *
 * @param state in ch-backup's words, or {@link #UNREADABLE}
 * @param error why it failed or cannot be read; otherwise empty
 * @param bytes of ch-backup's backups only the data parts count
 */
public record BackupSummary(
        String name,
        String state,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        Origin origin,
        Traits traits,
        long bytes,
        String error) {
    public static final String CREATING = "creating";
    public static final String CREATED = "created";
    public static final String FAILED = "failed";
    public static final String DELETING = "deleting";
    public static final String UNREADABLE = "unreadable";

    /** How Steward's own backups begin their {@link Origin#writer}. */
    public static final String STEWARD = "steward ";

    /** The writer is the program and version that made it. */
    public record Origin(String host, String serverVersion, String writer) {}

    /**
     * How it was made.
     *
     * @param layout "tar" or "legacy"; for ch-backup's backups a guess from its version, and empty where there is none
     * @param scope alike for Steward's backups of the same selection, and empty for those of everything
     * @param keyId alike for Steward's backups under the same key
     * @param masked whether it lacks credentials
     * @param covers what was chosen, in a few words; empty where that is not recorded
     * @param partial whether it lacks rows that could not be saved
     */
    public record Traits(
            boolean schemaOnly,
            boolean encrypted,
            String layout,
            String scope,
            String keyId,
            boolean masked,
            String covers,
            boolean partial) {}

    static BackupSummary unreadable(String name, String why) {
        return new BackupSummary(
                name,
                UNREADABLE,
                null,
                null,
                new Origin("", "", ""),
                new Traits(false, false, "", "", "", false, "", false),
                0,
                why);
    }

    public boolean isComplete() {
        return state.equals(CREATED);
    }

    public boolean isReadable() {
        return !state.equals(UNREADABLE);
    }

    public boolean isStewards() {
        return origin.writer().startsWith(STEWARD);
    }

    public String host() {
        return origin.host();
    }

    public String holds() {
        return !isReadable()
                ? ""
                : traits.schemaOnly()
                        ? "schema, no rows"
                        : traits.partial() ? "schema and some rows" : "schema and rows";
    }

    /** Empty where it is not known. */
    public String covers() {
        return !traits.covers().isEmpty() || !isStewards()
                ? traits.covers()
                : traits.scope().isEmpty() ? "all databases" : "a selection";
    }

    /** Alike for backups that are made to stand in for each other. */
    public List<?> series() {
        return List.of(isStewards(), host(), traits.scope(), traits.schemaOnly(), traits.keyId());
    }

    /** Empty where it is not known. */
    public String started() {
        return startedAt == null ? "" : Times.exact(startedAt);
    }

    /** Empty where it is not known. */
    public String size() {
        return bytes == 0 ? "" : Amounts.bytes(bytes);
    }

    BackupSummary lacking(boolean credentials, boolean rows) {
        return new BackupSummary(
                name,
                state,
                startedAt,
                endedAt,
                origin,
                new Traits(
                        traits.schemaOnly(),
                        traits.encrypted(),
                        traits.layout(),
                        traits.scope(),
                        traits.keyId(),
                        credentials,
                        traits.covers(),
                        rows),
                bytes,
                error);
    }

    BackupSummary in(String next, @Nullable Instant end, long size, String why) {
        return new BackupSummary(name, next, startedAt, end, origin, traits, size, why);
    }
}
