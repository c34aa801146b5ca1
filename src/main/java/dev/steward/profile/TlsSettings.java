package dev.steward.profile;

import dev.steward.failure.BadInput;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a TLS connection is checked, and which client certificate Steward presents.
 *
 * @param authority PEM file of the only issuers to trust; null for those that Java trusts
 * @param certificate the client's, as PEM or PKCS #12
 * @param key null if it is in the certificate's file
 * @param name what the server's certificate is for, where that is not the host; otherwise empty
 * @param login whether ClickHouse knows the user by the certificate, in place of a password
 */
public record TlsSettings(
        boolean verify,
        @Nullable Path authority,
        String name,
        @Nullable Path certificate,
        @Nullable Path key,
        Secret passphrase,
        boolean login) {
    public static final TlsSettings USUAL = new TlsSettings(true, null, "", null, null, Secret.NONE, false);

    public TlsSettings {
        if (certificate == null && (key != null || login)) {
            throw new BadInput(
                    login
                            ? "Logging in by certificate needs a client certificate."
                            : "A client key needs its certificate.",
                    "Give the client certificate file as well.");
        }
        if (!verify && authority != null) {
            throw new BadInput(
                    "A CA file has no effect while the certificate is not verified.",
                    "Either turn verification on, or remove the CA file.");
        }
        if (!name.isEmpty()) {
            ConnectionSettings.requireHost(name, "The name on the certificate");
        }
    }

    public TlsSettings withPassphrase(Secret other) {
        return new TlsSettings(verify, authority, name, certificate, key, other, login);
    }

    /** Whether anything is set that makes sense only with TLS. */
    public boolean isCustom() {
        return !verify || authority != null || certificate != null || !name.isEmpty();
    }
}
