package dev.steward.protect.schedule;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.backup.BackupRequest;
import dev.steward.backup.Retention;
import dev.steward.backup.Selection;
import dev.steward.backup.repository.SavedRepositories;
import dev.steward.clickhouse.ClusterChoice;
import dev.steward.profile.Keychain;
import dev.steward.profile.KeychainSecrets;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An entry of {@code schedules.json}. It holds no secret, only the IDs of secrets in the keychain.
 *
 * @param profile null for the sandbox
 * @param cluster null for one server */
record StoredSchedule(
        String name,
        String id,
        @JsonSetter(nulls = Nulls.SET) @Nullable String profile,
        @JsonSetter(nulls = Nulls.SET) @Nullable StoredCluster cluster,
        ObjectNode repository,
        boolean encrypted,
        StoredSelection selection,
        @JsonSetter(nulls = Nulls.SET) @Nullable StoredSelection rows,
        boolean incremental,
        boolean allowIncomplete,
        boolean plainSecrets,
        boolean sharedRepository,
        String cron,
        String timeZone,
        int keep,
        int keepDays,
        int keepWeekly,
        int keepMonthly,
        long bandwidth,
        int rehearseEvery,
        boolean webhook,
        Map<String, String> keychain,
        boolean paused,
        Instant since) {

    record StoredCluster(String name, List<String> shards) {}

    record StoredSelection(List<String> databases, List<String> tables, List<String> excluded, boolean globals) {
        static StoredSelection of(Selection selection) {
            return new StoredSelection(
                    selection.databases(),
                    namesOf(selection.tables()),
                    namesOf(selection.excluded()),
                    selection.globals());
        }

        Selection toSelection() {
            return new Selection(databases, tablesNamed(tables), globals, tablesNamed(excluded));
        }

        private static List<String> namesOf(List<TableName> tables) {
            return tables.stream().map(TableName::toString).toList();
        }

        private static List<TableName> tablesNamed(List<String> names) {
            return names.stream().map(TableName::parse).toList();
        }
    }

    static StoredSchedule of(Schedule schedule) {
        ScheduledBackup backup = schedule.backup();
        ClusterChoice cluster = backup.cluster();
        RunOptions options = schedule.options();
        Optional<Retention> retention = Optional.ofNullable(options.retention());
        return new StoredSchedule(
                schedule.name(),
                schedule.id(),
                backup.profile().isEmpty() ? null : backup.profile(),
                cluster == null ? null : new StoredCluster(cluster.name(), cluster.shards()),
                SavedRepositories.toJson(new SavedRepositories.Named("", backup.repository()))
                        .without("name"),
                backup.encrypted(),
                StoredSelection.of(backup.selection()),
                Optional.ofNullable(backup.rows()).map(StoredSelection::of).orElse(null),
                backup.incremental(),
                backup.permissions().contains(BackupRequest.Permission.INCOMPLETE),
                backup.permissions().contains(BackupRequest.Permission.PLAIN_SECRETS),
                backup.permissions().contains(BackupRequest.Permission.SHARED_REPOSITORY),
                schedule.timetable().cron(),
                schedule.timetable().zone().getId(),
                retention.map(Retention::count).orElse(0),
                retention.map(Retention::days).orElse(0),
                retention.map(Retention::weeks).orElse(0),
                retention.map(Retention::months).orElse(0),
                options.bandwidth(),
                options.rehearsalDays(),
                options.webhook(),
                options.kept().ids(),
                schedule.paused(),
                schedule.since());
    }

    Schedule toSchedule(Supplier<Keychain> systemKeychain) {
        var backup = new ScheduledBackup(
                requireNonNullElse(profile, ""),
                SavedRepositories.fromJson(repository, systemKeychain).place(),
                encrypted,
                selection.toSelection(),
                rows == null ? null : rows.toSelection(),
                ScheduledBackup.permissionsOf(allowIncomplete, plainSecrets, sharedRepository),
                incremental,
                cluster == null ? null : ClusterChoice.parse(cluster.name(), cluster.shards()));
        Retention retention = RunOptions.retentionOf(keep, keepDays, keepWeekly, keepMonthly);
        KeychainSecrets kept = KeychainSecrets.of(keychain, systemKeychain);
        var options = new RunOptions(retention, bandwidth, rehearseEvery, webhook, kept);
        return new Schedule(
                name, id, backup, new Timetable(cron, Timetable.zoneNamed(timeZone)), options, paused, since);
    }
}
