package dev.steward.backup.repository;

import dev.steward.profile.LoginSecret;
import dev.steward.profile.Secret;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to log in to the server of an SFTP repository. With neither part, the usual keys in {@code ~/.ssh} are tried.
 *
 * @param secret the key's passphrase if there is a key, and otherwise the password
 */
public record SftpLogin(@Nullable Path key, Secret secret) {
    public static final SftpLogin NONE = new SftpLogin(null, Secret.NONE);
    public static final String VARIABLE = "STEWARD_SFTP_PASSWORD";

    boolean isGiven() {
        return key != null || !secret.isEmpty();
    }

    /** SFTP has a variable of its own for when the tunnel to ClickHouse needs another secret. */
    static Secret secretIn(Map<String, String> environment) {
        return new Secret(
                environment.getOrDefault(VARIABLE, environment.getOrDefault(LoginSecret.SSH_SECRET.variable(), "")));
    }
}
