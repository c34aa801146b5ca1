package dev.steward.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.BackupSummary;
import dev.steward.archive.Manifest;
import dev.steward.failure.BadInput;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final Manifest NOTHING_MISSING =
            new Manifest(new TreeMap<>(), 0, List.of(), List.of(), List.of(), null);
    private static final Instant NOW = Instant.parse("2026-06-30T00:00:00Z");
    private static final String STEWARD = BackupSummary.STEWARD + "1";

    @Test
    void onlyBackupsOfAKindPushEachOtherOut() {
        assertThat(doomed(
                        new Retention(2, 0),
                        schema("s1", 1, "created"),
                        schema("failed", 2, "failed"),
                        schema("s3", 3, "created"),
                        schema("s4", 4, "created"),
                        backup("rows", 5, "created", STEWARD, "a", false, ""),
                        backup("other-host", 6, "created", STEWARD, "b", true, ""),
                        backup("partial", 7, "created", STEWARD, "a", true, "x"),
                        backup("foreign1", 8, "created", "2.714", "a", true, ""),
                        backup("foreign2", 9, "failed", "2.714", "a", true, "")))
                .containsExactly("failed", "s4");
    }

    @Test
    void eitherRuleKeepsAndTheNewestAlwaysStays() {
        assertThat(doomed(
                        new Retention(1, 5),
                        schema("s1", 1, "created"),
                        schema("s4", 4, "created"),
                        schema("s6", 6, "created")))
                .containsExactly("s6");
        assertThat(doomed(
                        new Retention(0, 5),
                        schema("failed", 8, "failed"),
                        schema("s9", 9, "created"),
                        schema("s10", 10, "created")))
                .containsExactly("s10");
    }

    @Test
    void oneThatIsDamagedOrLacksCredentialsPushesOutNoWholeOne() {
        assertThat(doomed(
                        new Retention(1, 0),
                        schema("masked", 1, "created"),
                        schema("damaged", 2, "created"),
                        schema("good", 3, "created"),
                        schema("older", 4, "created")))
                .containsExactly("older");
    }

    @Test
    void aBackupThatMayBeRunningStays() {
        assertThat(doomed(
                        new Retention(1, 0),
                        schema("s0", 0, "created"),
                        schema("running", 0, "creating"),
                        schema("dead", 2, "creating")))
                .containsExactly("dead");
        assertThatThrownBy(() -> new Retention(0, 0)).isInstanceOf(BadInput.class);
    }

    private static List<String> doomed(Retention rules, BackupSummary... newestFirst) {
        return rules
                .judge(List.of(newestFirst), backup -> !backup.name().equals("damaged"), backup -> NOTHING_MISSING, NOW)
                .stream()
                .filter(Retention.Verdict::goes)
                .map(verdict -> verdict.backup().name())
                .toList();
    }

    private static BackupSummary schema(String name, int daysOld, String state) {
        return backup(name, daysOld, state, STEWARD, "a", true, "");
    }

    private static BackupSummary backup(
            String name, int daysOld, String state, String writer, String host, boolean schemaOnly, String scope) {
        return new BackupSummary(
                name,
                state,
                NOW.minus(Duration.ofDays(daysOld)),
                null,
                new BackupSummary.Origin(host, "", writer),
                new BackupSummary.Traits(schemaOnly, false, "tar", scope, "", name.startsWith("masked"), "", false),
                0,
                "");
    }
}
