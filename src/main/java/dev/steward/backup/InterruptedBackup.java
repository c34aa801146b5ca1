package dev.steward.backup;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.BackupSummary;
import dev.steward.archive.Repository;
import dev.steward.clickhouse.Server;
import dev.steward.failure.Refusal;
import dev.steward.job.Processes;
import dev.steward.json.JsonWriter;
import dev.steward.storage.ThisMachine;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;

/** A backup with rows that did not come to its end, and whose finished pieces another run can take over. */
public final class InterruptedBackup {
    /** On another machine nothing shows whether the writer lives. After this long it is taken for dead. */
    private static final Duration ABANDONED = Duration.ofDays(1);

    private InterruptedBackup() {}

    public static boolean is(BackupSummary backup) {
        return backup.isStewards()
                && !backup.traits().schemaOnly()
                && List.of(BackupSummary.CREATING, BackupSummary.FAILED).contains(backup.state());
    }

    /** The request that goes on with it. */
    public static BackupRequest requestFor(BackupSummary backup, Repository repository) {
        JsonNode kept = keptBy(backup, repository);
        var consent = EnumSet.of(BackupRequest.Consent.SHARED_REPOSITORY);
        if (kept.path("plain_secrets").asBoolean()) {
            consent.add(BackupRequest.Consent.PLAIN_SECRETS);
        }
        if (kept.path("allow_incomplete").asBoolean()) {
            consent.add(BackupRequest.Consent.INCOMPLETE);
        }
        return new BackupRequest(
                repository,
                backup.name(),
                Selection.fromJson(kept.path("selection")),
                Selection.fromJson(kept.path("rows")),
                consent);
    }

    static ObjectNode recordOf(BackupRequest request, Server server, Instant now) {
        ObjectNode json = JsonWriter.object()
                .put("server_id", server.id())
                .put("machine", ThisMachine.name())
                .put("process_id", ProcessHandle.current().pid())
                .put("since", now.toString())
                .put("allow_incomplete", request.consent().contains(BackupRequest.Consent.INCOMPLETE))
                .put("plain_secrets", request.consent().contains(BackupRequest.Consent.PLAIN_SECRETS));
        json.set("selection", request.selection().toJson());
        return json.set("rows", requireNonNull(request.rows()).toJson());
    }

    static void requireResumable(BackupSummary backup, BackupRequest request, Server server, Instant now) {
        Repository repository = request.repository();
        if (!backup.traits().scope().equals(request.scope())
                || !backup.traits().keyId().equals(repository.keyId())) {
            throw otherBackup(backup, "of another selection, or under another key");
        }
        JsonNode kept = keptBy(backup, repository);
        if (!kept.path("server_id").asText().equals(server.id())) {
            throw otherBackup(backup, "of another server");
        }
        Instant since = Instant.parse(kept.path("since").asText());
        boolean mayRun = kept.path("machine").asText().equals(ThisMachine.name())
                ? Processes.hasLivedSince(kept.path("process_id").asLong(), since)
                : since.isAfter(now.minus(ABANDONED));
        if (backup.state().equals(BackupSummary.CREATING) && mayRun) {
            throw new Refusal(
                    "Backup " + backup.name() + " may still be being written, by process "
                            + kept.path("process_id").asLong() + " on "
                            + kept.path("machine").asText() + ".",
                    "Wait for that, resume it there, or choose another name.");
        }
    }

    private static JsonNode keptBy(BackupSummary backup, Repository repository) {
        return repository
                .requestOf(backup)
                .orElseThrow(() -> new Refusal(
                        "Backup " + backup.name() + " has nothing to go on from.",
                        "Delete it, or choose another name."));
    }

    private static Refusal otherBackup(BackupSummary backup, String difference) {
        return new Refusal(
                "The name " + backup.name() + " is taken by an unfinished backup " + difference + ".",
                "To resume it, repeat its command. Otherwise choose another name.");
    }
}
