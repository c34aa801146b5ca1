package dev.steward.archive.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretboxTest {
    private final Secretbox box = new Secretbox("k".repeat(32).getBytes(UTF_8));

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 31, 32, 33, 64, 1000, (1 << 20) + 7})
    void libsodiumAndJavaWriteTheSameBytes(int length) {
        byte[] plain = noise(length + 5);
        assertThat(box.seal(plain, length, noise(24), Optional.of(Sodium.load().orElseThrow())))
                .isEqualTo(box.seal(plain, length, noise(24), Optional.empty()));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1 << 20})
    void opensOnlyWhatIsWhole(int length) {
        byte[] plain = noise(length);
        byte[] sealed = box.seal(plain, length, noise(24), Optional.empty());
        byte[] opened = new byte[length];
        assertThat(box.open(sealed, sealed.length, opened)).isTrue();
        assertThat(opened).isEqualTo(plain);

        assertThat(box.open(sealed, sealed.length - 1, opened)).isFalse();
        assertThat(box.open(sealed, Secretbox.OVERHEAD - 1, opened)).isFalse();
        assertThat(new Secretbox(noise(32)).open(sealed, sealed.length, opened)).isFalse();
        for (int at : new int[] {0, 24, sealed.length - 1}) {
            byte[] altered = sealed.clone();
            altered[at] ^= 1;
            assertThat(box.open(altered, altered.length, opened)).isFalse();
        }
    }

    private static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }
}
