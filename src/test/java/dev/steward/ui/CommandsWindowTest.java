package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.protect.schedule.Schedules;
import dev.steward.testing.FakePrograms;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.ui.command.Pasted;
import dev.steward.workbench.Destination;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** "Copy as command" in the dialogs that have no plan. {@link WindowCase} checks the command of every plan. */
class CommandsWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void theCopiedCommandsMakeReadScheduleAndDeleteBackups() throws Exception {
        String db = scratch.database();
        scratch.runIn(
                db,
                "CREATE TABLE $db.t ENGINE = MergeTree ORDER BY id AS SELECT number AS id FROM numbers(3)",
                "CREATE TABLE $db.other (id UInt8) ENGINE = Log");
        Path folder = home.resolve("Ann's $backups");
        FakePrograms programs = FakePrograms.withCron(home.resolve("bin"));
        variables.put("PATH", programs.folder().toString());
        var profile = new Destination.Remote(TestServers.main(), scratch.meltano(), "prod eu", false);
        open(profile);
        workbench.profiles().save(profile, Job.unwatched());
        Pasted shell =
                pasted().with("STEWARD_PASSWORD", TestServers.main().password().reveal());

        click("#navBackups");
        fillInBackupOf(db, folder);
        type("#newName", "pasted");
        click("#incremental");
        String backUp = copiedCommand();
        assertThat(backUp).endsWith("--profile 'prod eu'");
        shell.run(backUp);
        type("#newName", "clicked");
        click("#backUp");
        see("Created clicked");
        Repository repository = Repository.inFolder(folder);
        assertThat(repository.info("pasted").traits())
                .usingRecursiveComparison()
                .ignoringFields("reusedBytes")
                .isEqualTo(repository.info("clicked").traits());
        assertThat(repository.info("pasted").traits().incremental()).isTrue();

        click("t");
        assertThat(shell.run(copiedFrom("#objectMenu", "#preview")).path("rows"))
                .hasSize(3);
        assertThat(shell.run(copiedFrom("#objectMenu", "#timeline"))).hasSize(2);
        assertThat(shell.run(copiedFrom("#backupMenu", "#rehearse")).path("ok").asBoolean())
                .isTrue();
        assertThat(shell.run(copiedFrom("#verify")).path("name").asText()).isEqualTo("clicked");
        scratch.runIn(
                db,
                "ALTER TABLE $db.t ADD COLUMN oops UInt8",
                "ALTER TABLE $db.t DELETE WHERE id = 1 SETTINGS mutations_sync = 2");
        assertThat(shell.run(copiedFrom("#backupMenu", "#compare")).findValuesAsText("name"))
                .contains(db + ".t");
        click("#refresh");
        assertThat(shell.run(copiedFrom("#repairRows")).path("missing").asInt()).isOne();

        shell.run(copiedFrom("#backupMenu", "#delete"), "--yes");
        assertThat(repository.list(Job.unwatched()))
                .extracting(BackupInfo::name)
                .containsExactly("pasted");

        fillInBackupOf(db, folder);
        assertThat(copiedCommand()).as("like the newest backup").contains("--incremental");
        click("#schedule");
        type("#rehearsalDays", "7");
        JsonNode pastedSchedule = shell.run(copiedCommand(), "--dry-run");
        click("#save");
        usable("#install");
        assertThat(shell.run(copiedCommand(), "--dry-run").path("scheduler").asText())
                .isEqualTo("cron");
        click("Close");
        assertThat(((ObjectNode) pastedSchedule)
                        .remove(List.of("id", "since", "applied", "next_runs"))
                        .toString())
                .isEqualTo(Schedules.toJson(workbench.schedules().named("nightly"))
                        .remove(List.of("id", "since"))
                        .toString());
        shell.run(copiedFrom("#removeSchedule"));
        assertThat(workbench.schedules().statuses()).isEmpty();
    }

    private void fillInBackupOf(String db, Path folder) {
        click("#newBackup");
        usable("#backUp");
        click("#chooseNone");
        type("#tickFilter", db + ".t");
        click("#tick-" + db + "-t");
        type("#targetFolder", folder.toString());
    }

    private String copiedFrom(String... clicks) {
        Stream.of(clicks).forEach(this::click);
        String line = copiedCommand();
        click("#dismiss");
        return line;
    }
}
