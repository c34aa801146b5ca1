package dev.steward.workbench;

import dev.steward.job.Job;
import dev.steward.meltano.StateTables;
import dev.steward.profile.Colour;
import dev.steward.profile.ConnectionSettings;
import dev.steward.profile.KeychainSecrets;
import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import dev.steward.profile.SshSettings;
import dev.steward.text.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Where the user wants to connect. */
public sealed interface Destination {
    Destination SANDBOX = new TheSandbox();

    String title();

    record TheSandbox() implements Destination {
        @Override
        public String title() {
            return "Sandbox";
        }
    }

    /**
     * A server of the user's.
     *
     * @param name that of its profile, and empty if it has none
     * @param production replacing a table needs its name typed
     * @param readOnly whatever access is asked for
     */
    record Remote(
            ConnectionSettings settings,
            StateTables tables,
            String name,
            boolean production,
            boolean readOnly,
            Colour colour,
            KeychainSecrets kept)
            implements Destination {
        public Remote(ConnectionSettings settings, StateTables tables) {
            this(settings, tables, "", false);
        }

        public Remote(ConnectionSettings settings, StateTables tables, String name, boolean production) {
            this(settings, tables, name, production, false, Colour.NONE, KeychainSecrets.NONE);
        }

        @Override
        public String title() {
            return name.isEmpty() ? settings.address() : name;
        }

        /** A secret in the keychain is dropped if its host, user or key changes, so it never goes to another server. */
        public Remote with(ConnectionSettings otherSettings, StateTables otherTables) {
            List<String> same = Stream.of(LoginSecret.values())
                    .filter(secret -> secret.purposeIn(settings).equals(secret.purposeIn(otherSettings)))
                    .map(LoginSecret::word)
                    .toList();
            return new Remote(
                    otherSettings, otherTables, name, production, readOnly, colour, kept.only(same::contains));
        }

        public Remote with(LoginSecret kind, Secret secret) {
            return with(kind.put(secret, settings), tables);
        }

        public Remote keeping(KeychainSecrets other) {
            return new Remote(settings, tables, name, production, readOnly, colour, other);
        }

        public Remote marked(String otherName, boolean isProduction, boolean isReadOnly, Colour otherColour) {
            return new Remote(settings, tables, otherName, isProduction, isReadOnly, otherColour, kept);
        }

        /** Fills in the missing secrets from the keychain, or else from the environment variables. */
        public Remote unlocked(Map<String, String> environment, Job job) {
            Remote whole = this;
            for (LoginSecret secret : LoginSecret.values()) {
                if (secret.isMissingFrom(settings)) {
                    whole = whole.with(
                            secret,
                            kept.findOr(
                                    new Secret(environment.getOrDefault(secret.variable(), "")), secret.word(), job));
                }
            }
            return whole;
        }

        /** "dba@ch.example.com:8443 · TLS · through bastion" */
        public String summary() {
            SshSettings ssh = settings.ssh();
            return Words.listed(
                    settings.user() + "@" + settings.address(),
                    settings.secure() ? "TLS" : "",
                    ssh == null ? "" : "through " + ssh.host());
        }
    }
}
