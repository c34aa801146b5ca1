package dev.steward.profile;

import dev.steward.failure.Failure;

/** A secret is missing or wrong, before ClickHouse is even reached. A front end may ask for it and try again. */
public final class SecretRefused extends Failure {
    private final LoginSecret secret;

    public SecretRefused(LoginSecret secret, String problem, String remedy) {
        super(problem, remedy);
        this.secret = secret;
    }

    /** The key is named as in "SSH key id_rsa". */
    public static SecretRefused ofLocked(String key, LoginSecret secret, Secret tried) {
        return new SecretRefused(
                secret,
                tried.isEmpty()
                        ? "The " + key + " needs a passphrase."
                        : "The passphrase does not open the " + key + ".",
                "Type the passphrase in, or set " + secret.variable() + ".");
    }

    public LoginSecret secret() {
        return secret;
    }
}
