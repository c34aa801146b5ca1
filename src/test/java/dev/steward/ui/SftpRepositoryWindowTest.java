package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.backup.repository.SavedRepositories;
import dev.steward.job.Job;
import dev.steward.testing.Bastion;
import dev.steward.testing.OpenSsh;
import dev.steward.testing.Scratch;
import dev.steward.testing.TestServers;
import dev.steward.testing.Waiting;
import dev.steward.workbench.Destination;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SftpRepositoryWindowTest extends WindowCase {
    @RegisterExtension
    final Scratch scratch = Scratch.onMainServer();

    @Test
    void asksAboutTheHostKeyAndKeepsThePassphraseInTheKeychain() throws Exception {
        Path key = Bastion.writeKey(Bastion.USER_KEY, "hunter2", home.resolve("locked"));
        try (var server = new OpenSsh(home.resolve("server"), "")) {
            open(new Destination.Remote(TestServers.main(), scratch.meltano()));
            click("#navBackups");
            click("#repository");
            click("Add a repository…");
            type("#location", server.locationOf(Files.createDirectory(home.resolve("backups"))));
            type("#name", "Vault");
            type("#ssh-key", key.toString());
            type("#ssh-secret", "hunter2");
            click("#keepSecrets");
            screenshot("repository-sftp");
            click("#open");
            see("This SSH server is not in known_hosts");
            click("Trust this key");
            see("No backups here");

            var saved = new SavedRepositories(home.resolve("repositories.json"), () -> keychain);
            Waiting.eventually().until(() -> !saved.list().isEmpty());
            assertThat(saved.named("Vault")
                            .place()
                            .open(TestServers.environment(home))
                            .list(Job.unwatched()))
                    .isEmpty();
        }
    }
}
