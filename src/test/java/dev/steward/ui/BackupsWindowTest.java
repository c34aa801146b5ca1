package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.archive.BackupInfo;
import dev.steward.archive.Repository;
import dev.steward.backup.repository.RepositoryConfig;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.testing.S3Server;
import dev.steward.testing.Samples;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackupsWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void unlocksVerifiesAndSearchesChBackupsRepository() throws Exception {
        Path root = Samples.chBackup("tar-encrypted", home);
        String key = Files.readString(home.resolve("key.txt"));
        openBackups();
        click("#repository");
        click("Add a repository…");
        type("#location", root.toString());
        type("#name", "Nightly");
        click("#open");
        see("Backup schema3 is encrypted.");
        screenshot("backups-locked");

        click("Enter the key…");
        type("#key", key);
        click("#open");
        click("incr2");
        type("#objectFilter", "report");
        click("report_defaults");
        see("compression = '[HIDDEN]'");
        click("Show secrets");
        see("compression = 'gzip'");
        type("#objectFilter", "shop");
        click("orders");
        screenshot("backups-ch-backup");
        click("#objectMenu");
        click("#timeline");
        see("In 3 of 3 backups");
        screenshot("timeline");
        click("Close");
        click("#verify");
        see("incr2 is complete and intact");
        screenshot("verified");
        assertThat(copiedCommand())
                .isEqualTo("STEWARD_BACKUP_KEY=\"${STEWARD_BACKUP_KEY:?}\" steward backup verify saved:Nightly incr2");
        see("It runs once you have set STEWARD_BACKUP_KEY");
        click("Close");

        click("#newBackup");
        click("#backUp");
        see("retain_count");
        screenshot("new-backup-shared");
        assertThat(root.toFile().list()).hasSize(3);
        assertThat(Files.readString(home.resolve("repositories.json")))
                .contains("Nightly")
                .doesNotContain(key);
    }

    @Test
    void backsUpOneTableToS3UnderANewKeyAndPrunes() throws Exception {
        String database = scratch.database();
        scratch.runIn(
                database,
                "CREATE TABLE $db.wanted (a UInt8) ENGINE = Log",
                "CREATE TABLE $db.other (a UInt8) ENGINE = Log");
        String location = "s3://" + S3Server.newBucket();
        picked = home.resolve("backup.key");
        openBackups();
        click("#repository");
        click("Add a repository…");
        type("#location", location);
        type("#endpoint", S3Server.endpoint());
        type("#access-key", S3Server.ACCESS_KEY);
        type("#secret-key", S3Server.SECRET_KEY.reveal());
        click("#generateKey");
        see("Keep a copy");
        screenshot("repository");
        click("#open");
        see("No backups here");

        for (String name : List.of("first", "second")) {
            click("#newBackup");
            usable("#backUp");
            click("#chooseNone");
            type("#tickFilter", database + ".wanted");
            click("#tick-" + database + "-wanted");
            type("#newName", name);
            click("#backUp");
            see("Created " + name);
        }
        see("2 backups");
        click("#repository");
        click("#prune");
        type("#keepCount", "1");
        type("#keepDays", "0");
        screenshot("prune");
        String pruning = copiedCommand();
        assertThat(pruning).doesNotContain(S3Server.SECRET_KEY.reveal());
        assertThat(pasted().with("AWS_SECRET_ACCESS_KEY", S3Server.SECRET_KEY.reveal())
                        .run(pruning, "--dry-run")
                        .findValuesAsText("delete"))
                .containsExactly("false", "true");
        click("Delete 1 backup");
        see("1 backup ·");

        Repository repository = new RepositoryConfig(location, S3Server.settings(), Secret.NONE, picked, 0, null)
                .open(Map.of("HOME", home.toString()));
        assertThat(repository.list(Job.unwatched()))
                .extracting(BackupInfo::name)
                .containsExactly("second");
        assertThat(repository.open("second").database(database).orElseThrow().tables())
                .containsOnlyKeys("wanted");
    }

    @Test
    void aTakenNameIsRefusedUnlessItsRepositoryIsBeingEdited() throws Exception {
        String first = home.resolve("srv").toString();
        String second = home.resolve("old").toString();
        openBackups();
        addRepository(first);
        click("#open");
        Waiting.eventually().until(() -> !workbench.places().list().isEmpty());

        addRepository(second);
        type("#key", "a key that is thirty-two letters");
        click("Keep typed keys in the keychain");
        click("#open");
        see("Another repository is already saved as backups.");
        assertThat(workbench.places().named("backups").place().location()).isEqualTo(first);
        assertThat(keychain.secrets).isEmpty();
        click("Cancel");

        click("#repository");
        click("Repository settings…");
        type("#location", second);
        click("#open");
        Waiting.eventually()
                .until(() ->
                        workbench.places().named("backups").place().location().equals(second));
    }

    private void addRepository(String location) {
        click("#repository");
        click("Add a repository…");
        type("#location", location);
        type("#name", "backups");
    }

    private void openBackups() throws TimeoutException {
        open(new Destination.Remote(TestServers.main(), scratch.meltano()));
        click("#navBackups");
    }
}
