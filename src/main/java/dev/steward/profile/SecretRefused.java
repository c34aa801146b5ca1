package dev.steward.profile;

import dev.steward.failure.Failure;

/** A secret is missing or wrong, before ClickHouse is even reached. A front end may ask for it and try again. */
public final class SecretRefused extends Failure {
    private final LoginSecret secret;

    public SecretRefused(LoginSecret secret, String problem, String remedy) {
        super(problem, remedy);
        this.secret = secret;
    }

    public LoginSecret secret() {
        return secret;
    }
}
