package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.clickhouse.Server;
import dev.steward.profile.Secret;
import dev.steward.profile.TlsSettings;
import dev.steward.testing.Certified;
import dev.steward.testing.FaultyProxy;
import dev.steward.testing.Fx;
import dev.steward.testing.TestServers;
import dev.steward.testing.TlsProxy;
import dev.steward.ui.connect.ConnectionStatusViewModel;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConnectionStatusViewModelTest extends ViewModelCase {
    @Test
    void aCloudServiceIsAskedNothingUnasked() throws Exception {
        // Only a name on a certificate: the host is loopback.
        String name = "steward-test.clickhouse.cloud";
        try (var watched = new FaultyProxy(TestServers.embedded());
                var proxy = new TlsProxy(watched.settings(), Certified.AUTHORITY.issue(name), false)) {
            var tls = new TlsSettings(
                    true, Certified.AUTHORITY.writeCertificate(home), name, null, null, Secret.NONE, false);
            var cloud = new ConnectionStatusViewModel(
                    jobs,
                    context(proxy.settings().withTls(tls), Server.Access.READ_WRITE)
                            .connection()
                            .server(),
                    () -> {});
            var other = new ConnectionStatusViewModel(
                    jobs,
                    context(watched.settings(), Server.Access.READ_WRITE)
                            .connection()
                            .server(),
                    () -> {});

            assertThat(Fx.get(() -> Stream.generate(cloud::poll).limit(100).toList()))
                    .containsOnly(false);
            assertThat(Fx.get(() -> Stream.generate(other::poll).limit(100).toList()))
                    .containsOnly(true);

            Fx.waitUntil(() -> !cloud.trying().get() && !other.trying().get());
            assertThat(watched.count("SELECT 1"))
                    .as("the other server's heartbeat")
                    .isOne();
        }
    }
}
