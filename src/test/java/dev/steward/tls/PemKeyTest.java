package dev.steward.tls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.profile.Secret;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.util.Base64;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PemKeyTest {
    @ParameterizedTest
    @ValueSource(strings = {"RSA", "EC", "Ed25519", "Ed448"})
    void readsEachKindOfKey(String algorithm, @TempDir Path folder) throws Exception {
        PrivateKey key =
                KeyPairGenerator.getInstance(algorithm).generateKeyPair().getPrivate();
        Path file = Files.writeString(
                folder.resolve("key.pem"),
                "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(key.getEncoded())
                        + "\n-----END PRIVATE KEY-----\n");

        PrivateKey read = PemKey.read(file, Secret.NONE);

        assertThat(read.getAlgorithm()).isEqualTo(key.getAlgorithm());
        assertThat(read.getEncoded()).isEqualTo(key.getEncoded());
    }
}
