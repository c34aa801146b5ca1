package dev.steward.archive;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The description from which the class-loading run begins its sample backup. All other code uses {@link NewBackup}. */
public record BackupSummary(
        String name,
        BackupInfo.State state,
        Instant startedAt,
        @Nullable Instant endedAt,
        Origin origin,
        Traits traits,
        long bytes,
        String error) {
    public static final BackupInfo.State CREATING = BackupInfo.State.WRITING;
    public static final String STEWARD = "steward ";

    public record Origin(String host, String serverVersion, String writer) {}

    public record Traits(
            boolean schemaOnly,
            boolean encrypted,
            String layout,
            String scope,
            String keyId,
            boolean masked,
            String covers,
            boolean partial) {}
}
