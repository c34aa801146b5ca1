package dev.steward.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.BackupInfo.State;
import dev.steward.archive.BackupScope;
import dev.steward.archive.Coverage;
import dev.steward.clickhouse.ShardPosition;
import dev.steward.failure.BadInput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetentionTest {

    private static final Instant NOW = Instant.parse("2026-06-30T00:00:00Z");
    private static final String STEWARD = "steward 1";

    @Test
    void onlyBackupsOfAKindPushEachOtherOut() {
        assertThat(doomed(
                        new Retention(2, 0),
                        schema("s1", 1, State.COMPLETE),
                        schema("failed", 2, State.FAILED),
                        schema("s3", 3, State.COMPLETE),
                        schema("s4", 4, State.COMPLETE),
                        backup("rows", 5, State.COMPLETE, STEWARD, "a", false, ""),
                        backup("other-host", 6, State.COMPLETE, STEWARD, "b", true, ""),
                        backup("partial", 7, State.COMPLETE, STEWARD, "a", true, "x"),
                        backup("foreign1", 8, State.COMPLETE, "2.714", "a", true, ""),
                        backup("foreign2", 9, State.FAILED, "2.714", "a", true, "")))
                .containsExactly("failed", "s4");
    }

    @Test
    void eitherRuleKeepsAndTheNewestAlwaysStays() {
        assertThat(doomed(
                        new Retention(1, 5),
                        schema("s1", 1, State.COMPLETE),
                        schema("s4", 4, State.COMPLETE),
                        schema("s6", 6, State.COMPLETE)))
                .containsExactly("s6");
        assertThat(doomed(
                        new Retention(0, 5),
                        schema("failed", 8, State.FAILED),
                        schema("s9", 9, State.COMPLETE),
                        schema("s10", 10, State.COMPLETE)))
                .containsExactly("s10");
    }

    @Test
    void oneThatIsDamagedOrLacksCredentialsPushesOutNoWholeOne() {
        assertThat(doomed(
                        new Retention(1, 0),
                        schema("masked", 1, State.COMPLETE),
                        schema("damaged", 2, State.COMPLETE),
                        schema("good", 3, State.COMPLETE),
                        schema("older", 4, State.COMPLETE)))
                .containsExactly("older");
    }

    @Test
    void anInterruptedBackupGoesAlthoughTheCompleteOnesLackCredentials() {
        assertThat(doomed(new Retention(1, 0), schema("masked", 1, State.COMPLETE), schema("killed", 3, State.WRITING)))
                .containsExactly("killed");
    }

    @Test
    void oneWithoutPasswordHashesPushesOutNoneWithThem() {
        var scope = new BackupScope(
                "dba", "", true, List.of(), List.of(), List.of(), List.of(), List.of(), ShardPosition.UNKNOWN, null);
        var without = new Coverage(List.of(), List.of(), List.of("It lacks them. " + Coverage.HIDDEN_HASHES), scope);
        var with = new Coverage(List.of(), List.of(), List.of(), scope);

        assertThat(without.missingComparedTo(with)).contains("the passwords of the users");
        assertThat(without.missingComparedTo(without)).isEmpty();
        assertThat(with.missingComparedTo(without)).isEmpty();
    }

    @Test
    void aBackupThatMayBeRunningStays() {
        assertThat(doomed(
                        new Retention(1, 0),
                        schema("s0", 0, State.COMPLETE),
                        schema("running", 0, State.WRITING),
                        schema("dead", 2, State.WRITING)))
                .containsExactly("dead");
        assertThatThrownBy(() -> new Retention(0, 0)).isInstanceOf(BadInput.class);
    }

    /** Today is a Tuesday, and the last day of June. */
    @Test
    void theLastSoundBackupOfEachWeekAndMonthStays() {
        BackupInfo[] backups = {
            schema("tuesday", 0, State.COMPLETE), schema("monday", 1, State.COMPLETE),
                    schema("damaged", 2, State.COMPLETE),
            schema("failed", 3, State.FAILED), schema("friday", 4, State.COMPLETE),
                    schema("thursday", 5, State.COMPLETE),
            schema("may31", 30, State.COMPLETE), schema("may20", 41, State.COMPLETE),
                    schema("march", 100, State.COMPLETE),
            schema("january", 160, State.COMPLETE)
        };

        assertThat(doomed(new Retention(0, 0, 3, 0), backups))
                .containsExactly("monday", "failed", "thursday", "may20", "march", "january");
        assertThat(doomed(new Retention(2, 0, 0, 3), backups))
                .containsExactly("damaged", "failed", "friday", "thursday", "may20", "january");
        assertThatThrownBy(() -> new Retention(1, 0, -1, 0)).isInstanceOf(BadInput.class);
    }

    private static List<String> doomed(Retention rules, BackupInfo... newestFirst) {
        return rules
                .judge(
                        List.of(newestFirst),
                        backup -> !backup.name().equals("damaged"),
                        backup -> Coverage.UNKNOWN,
                        NOW)
                .stream()
                .filter(Retention.Verdict::goes)
                .map(verdict -> verdict.backup().name())
                .toList();
    }

    private static BackupInfo schema(String name, int daysOld, State state) {
        return backup(name, daysOld, state, STEWARD, "a", true, "");
    }

    private static BackupInfo backup(
            String name, int daysOld, State state, String writer, String host, boolean schemaOnly, String scope) {
        return new BackupInfo(
                name,
                "ch-backup",
                state,
                NOW.minus(Duration.ofDays(daysOld)),
                null,
                new BackupInfo.Origin(host, "", writer),
                new BackupInfo.Traits(
                        schemaOnly, false, "tar", scope, "", name.startsWith("masked"), "", false, false, 0, 0),
                0,
                "");
    }
}
