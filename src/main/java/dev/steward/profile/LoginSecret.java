package dev.steward.profile;

import static java.util.Objects.requireNonNullElse;

import dev.steward.text.LowerCaseWord;

/** The secrets that a connection may need. {@link #word} is the name in {@code profiles.json}. */
public enum LoginSecret implements LowerCaseWord {
    PASSWORD("STEWARD_PASSWORD"),
    TLS_PASSPHRASE("STEWARD_TLS_PASSPHRASE"),
    SSH_SECRET("STEWARD_SSH_PASSWORD");

    private final String variable;

    LoginSecret(String variable) {
        this.variable = variable;
    }

    public String variable() {
        return variable;
    }

    /** "password of dba on ch.example.com". It names whom the secret goes to, and is empty where there is no use for one. */
    public String purposeIn(ConnectionSettings settings) {
        SshSettings ssh = settings.ssh();
        TlsSettings tls = settings.tls();
        return switch (this) {
            case PASSWORD -> tls.login() ? "" : "password of " + settings.user() + " on " + settings.host();
            case TLS_PASSPHRASE ->
                tls.certificate() == null ? "" : "passphrase of " + requireNonNullElse(tls.key(), tls.certificate());
            case SSH_SECRET ->
                ssh == null ? "" : ssh.key() == null ? "SSH password of " + ssh.login() : "passphrase of " + ssh.key();
        };
    }

    public Secret in(ConnectionSettings settings) {
        SshSettings ssh = settings.ssh();
        return switch (this) {
            case PASSWORD -> settings.password();
            case TLS_PASSPHRASE -> settings.tls().passphrase();
            case SSH_SECRET -> ssh == null ? Secret.NONE : ssh.secret();
        };
    }

    public boolean isMissingFrom(ConnectionSettings settings) {
        return !purposeIn(settings).isEmpty() && in(settings).isEmpty();
    }

    public ConnectionSettings put(Secret secret, ConnectionSettings settings) {
        SshSettings ssh = settings.ssh();
        return switch (this) {
            case PASSWORD -> settings.withPassword(secret);
            case TLS_PASSPHRASE -> settings.withTls(settings.tls().withPassphrase(secret));
            case SSH_SECRET -> ssh == null ? settings : settings.through(ssh.withSecret(secret));
        };
    }
}
