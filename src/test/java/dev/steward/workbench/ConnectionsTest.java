package dev.steward.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.Secret;
import dev.steward.testing.TestServers;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsTest {
    @Test
    void theEnvironmentsPasswordIsOnlyForTheHostAndUserOfASavedProfile(@TempDir Path home) {
        var environment = new HashMap<>(TestServers.environment(home));
        environment.put("STEWARD_PASSWORD", "hunter");
        Workbench workbench = Wiring.workbench(environment, Clock.systemUTC());
        Destination.Remote saved = remote("prod", "dba", "saved.invalid");
        workbench.profiles().save(saved, Job.unwatched());

        Stream<Destination.Remote> asked = Stream.of(
                saved,
                remote("prod", "dba", "edited.invalid"),
                remote("prod", "other", "saved.invalid"),
                remote("new", "dba", "typed.invalid"),
                remote("", "dba", "saved.invalid"));

        assertThat(asked.map(remote -> workbench.connections().unlock(remote, Job.unwatched())))
                .extracting(remote -> remote.settings().password().reveal())
                .containsExactly("hunter", "", "", "", "");
    }

    private static Destination.Remote remote(String name, String user, String host) {
        var settings = new ConnectionSettings(host, 8123, false, user, Secret.NONE, "default");
        return new Destination.Remote(settings, StateTables.DEFAULT, name, false);
    }
}
