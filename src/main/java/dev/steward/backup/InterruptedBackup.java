package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Refusal;
import dev.steward.job.Processes;
import dev.steward.sql.TableName;
import dev.steward.storage.ThisMachine;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A backup with rows that did not finish. Another run can resume it and reuse its finished pieces. */
public final class InterruptedBackup {
    /** Steward cannot see a process on another machine. After this long, it assumes that the process has ended. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    /** What a backup with rows stores when it begins, so that it can be resumed. */
    record SavedRequest(
            String serverId,
            String machine,
            long processId,
            String since,
            boolean allowIncomplete,
            boolean plainSecrets,
            @Nullable SavedSelection selection,
            @Nullable SavedSelection rows,
            String cluster) {}

    record SavedSelection(boolean globals, List<String> databases, List<String> excluded, List<String> tables) {
        static SavedSelection of(Selection selection) {
            return new SavedSelection(
                    selection.globals(),
                    selection.databases(),
                    selection.excluded().stream().map(TableName::toString).toList(),
                    selection.tables().stream().map(TableName::toString).toList());
        }

        Selection toSelection() {
            return new Selection(
                    databases,
                    tables.stream().map(TableName::parse).toList(),
                    globals,
                    excluded.stream().map(TableName::parse).toList());
        }
    }

    private InterruptedBackup() {}

    public static boolean is(BackupInfo backup) {
        return backup.isStewards()
                && !backup.traits().schemaOnly()
                && List.of(BackupInfo.State.WRITING, BackupInfo.State.FAILED).contains(backup.state());
    }

    /** The request that resumes the backup. */
    public static BackupRequest requestFor(BackupInfo backup, Repository repository) {
        SavedRequest saved = savedBy(backup, repository);
        return new BackupRequest(
                        repository,
                        backup.name(),
                        requireNonNull(saved.selection()).toSelection(),
                        requireNonNull(saved.rows()).toSelection(),
                        Set.of(BackupRequest.Permission.SHARED_REPOSITORY),
                        backup.traits().incremental(),
                        saved.cluster().isEmpty() ? null : new ClusterChoice(saved.cluster(), Map.of()))
                .allowing(BackupRequest.Permission.PLAIN_SECRETS, saved.plainSecrets())
                .allowing(BackupRequest.Permission.INCOMPLETE, saved.allowIncomplete());
    }

    static SavedRequest recordOf(BackupRequest request, Server server, Instant now) {
        return new SavedRequest(
                server.id(),
                ThisMachine.name(),
                ProcessHandle.current().pid(),
                now.toString(),
                request.allows(BackupRequest.Permission.INCOMPLETE),
                request.allows(BackupRequest.Permission.PLAIN_SECRETS),
                SavedSelection.of(request.selection()),
                SavedSelection.of(requireNonNull(request.rows())),
                Optional.ofNullable(request.cluster()).map(ClusterChoice::name).orElse(""));
    }

    static void requireResumable(
            BackupInfo backup, BackupRequest request, String selectionId, Server server, Instant now) {
        Repository repository = request.repository();
        if (!backup.traits().selectionId().equals(selectionId)
                || !backup.traits().keyId().equals(repository.keyId())) {
            throw otherBackup(backup, "of another selection, or under another key");
        }
        if (backup.traits().incremental() != request.incremental()) {
            throw otherBackup(backup, request.incremental() ? "that is not incremental" : "that is incremental");
        }
        SavedRequest saved = savedBy(backup, repository);
        if (!saved.serverId().equals(server.id())) {
            throw otherBackup(backup, "of another server");
        }
        Instant since = Instant.parse(saved.since());
        boolean mayRun = saved.machine().equals(ThisMachine.name())
                ? Processes.hasLivedSince(saved.processId(), since)
                : since.isAfter(now.minus(ABANDONED));
        if (backup.state() == BackupInfo.State.WRITING && mayRun) {
            throw new Refusal(
                    "Backup " + backup.name() + " may still be running, in process "
                            + saved.processId() + " on "
                            + saved.machine() + ".",
                    "Wait until it ends, resume it on that machine, or choose another name.");
        }
    }

    /** Whether the pieces of an unfinished backup were read from this server. */
    static boolean isOf(Server server, BackupInfo backup, Repository repository) {
        return repository
                .requestOf(backup, SavedRequest.class)
                .filter(saved -> saved.serverId().equals(server.id()))
                .isPresent();
    }

    private static SavedRequest savedBy(BackupInfo backup, Repository repository) {
        return repository
                .requestOf(backup, SavedRequest.class)
                .filter(saved -> saved.selection() != null && saved.rows() != null)
                .orElseThrow(() -> new Refusal(
                        "Backup " + backup.name() + " cannot be resumed, because it did not save its request.",
                        "Delete it, or choose another name."));
    }

    private static Refusal otherBackup(BackupInfo backup, String difference) {
        return new Refusal(
                "The name " + backup.name() + " is taken by an unfinished backup " + difference + ".",
                "To resume it, repeat its command. Otherwise choose another name.");
    }
}
