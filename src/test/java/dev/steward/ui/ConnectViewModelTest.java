package dev.steward.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.app.Wiring;
import dev.steward.clickhouse.Server;
import dev.steward.profile.Secret;
import dev.steward.testing.Fx;
import dev.steward.testing.MemoryKeychain;
import dev.steward.testing.TestServers;
import dev.steward.ui.connect.ConnectContext;
import dev.steward.ui.connect.ConnectViewModel;
import dev.steward.ui.connect.ConnectionForm.Switch;
import dev.steward.ui.connect.ConnectionForm.Text;
import dev.steward.ui.dialog.ConfirmViewModel;
import dev.steward.workbench.Destination;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConnectViewModelTest extends ViewModelCase {
    private final MemoryKeychain keychain = new MemoryKeychain();

    private ConnectViewModel model;

    @BeforeEach
    void openDialog() {
        workbench = Wiring.workbench(TestServers.environment(home), Clock.systemUTC(), () -> keychain);
        model = Fx.get(() -> new ConnectViewModel(
                new ConnectContext(jobs, this, workbench.profiles(), workbench.connections(), Server.Access.READ_WRITE),
                (destination, access, onSuccess, onFailure) -> {
                    throw new AssertionError("Saving a profile must not connect");
                },
                null));
    }

    @Test
    void profilesAreRenamedCopiedAndDeletedWithTheirSecrets() {
        Fx.run(() -> model.form().flag(Switch.KEEP_SECRETS).set(true));
        save(Map.of(Text.NAME, "first", Text.HOST, "dba@127.0.0.1:9000/shop", Text.PASSWORD, "secret"));
        save(Map.of(Text.NAME, "prod"));
        assertThat(workbench.profiles().list())
                .singleElement()
                .satisfies(profile -> assertThat(profile.name() + " " + TestServers.uriOf(profile.settings()))
                        .isEqualTo("prod http://dba@127.0.0.1:8123/shop"));

        Fx.run(model::duplicate);
        save(Map.of(Text.NAME, "prod"));
        assertThat(Fx.get(model.attempt().failureProperty()::get)).hasMessageContaining("already a profile named prod");
        save(Map.of(Text.NAME, "copy", Text.PASSWORD, "other"));
        assertThat(keychain.secrets.values()).containsExactlyInAnyOrder(new Secret("secret"), new Secret("other"));

        Fx.run(model::forget);
        Fx.run(dialog(ConfirmViewModel.class)::confirm);
        Fx.waitUntil(() -> !model.busy().get());
        assertThat(workbench.profiles().list())
                .extracting(Destination.Remote::name)
                .containsExactly("prod");
        assertThat(keychain.secrets.values()).containsExactly(new Secret("secret"));
    }

    @Test
    void anEditIsNotLostToAClickInTheList() {
        save(Map.of(Text.NAME, "prod"));
        Fx.waitUntil(() -> model.profiles().selected().isPresent());
        Fx.run(() -> {
            model.startNew();
            model.form().text(Text.HOST).set("typed");
            model.profiles().selectSomething();
        });

        Fx.run(dialog(ConfirmViewModel.class)::dismiss);

        assertThat(Fx.get(model.form().text(Text.HOST)::get)).isEqualTo("typed");
        assertThat(Fx.get(model.profiles()::selected)).isEmpty();
    }

    private void save(Map<Text, String> typed) {
        Fx.run(() -> {
            typed.forEach((field, text) -> model.form().text(field).set(text));
            model.save();
        });
        Fx.waitUntil(() -> !model.busy().get());
    }
}
