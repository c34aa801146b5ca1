package dev.steward.archive.chbackup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.BackupKey;
import dev.steward.archive.crypto.Cipher;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectTest {
    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of("/", "..", "\\", " ", "é", "日本", "a", "x".repeat(33))
                .list()
                .ofMinSize(1)
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1")
    void anyNameSurvivesATarball(@ForAll("names") String name) throws IOException {
        var statements = new TreeMap<>(Map.of(name, "first é", "~last", "second"));

        assertThat(StatementTar.read(new ByteArrayInputStream(tar(statements)))).isEqualTo(statements);
    }

    @Property(seed = "2", tries = 300)
    void theSizeIsKnownBeforehand(
            @ForAll("names") String name,
            @ForAll @IntRange(max = 3000) int length,
            @ForAll @IntRange(min = 1, max = 2100) int chunkSize)
            throws IOException {
        var statements = Map.of(name, "é".repeat(length), "x".repeat(99 + length % 3), "second");
        var cipher = new Cipher(new BackupKey(BackupKey.newSecret(), chunkSize));
        byte[] plain = tar(statements);
        var stored = new ByteArrayOutputStream();
        cipher.encrypting(out -> out.write(plain)).writeTo(stored);

        assertThat(StatementTar.sizeOf(statements)).isEqualTo(plain.length);
        assertThat(cipher.storedSize(plain.length)).isEqualTo(stored.size());
        assertThat(cipher.decrypting(new ByteArrayInputStream(stored.toByteArray())))
                .hasBinaryContent(plain);
    }

    @Test
    void anOversizedMemberIsRefusedUnread() {
        var member = new TarArchiveEntry("t");
        member.setSize(8_000_000_000L);
        byte[] header = new byte[512];
        member.writeEntryHeader(header);

        assertThatThrownBy(() -> StatementTar.read(new ByteArrayInputStream(header)))
                .hasMessageContaining("limit of 64 MB");
    }

    @Test
    void aCutIsToldFromADamagedHeader() throws IOException {
        byte[] whole = tar(Map.of("x".repeat(120), "y".repeat(700)));
        for (int length : List.of(100, 600, 1100, 1600, 2300)) {
            assertThatThrownBy(() -> StatementTar.read(new ByteArrayInputStream(whole, 0, length)), "%d bytes", length)
                    .hasMessageEndingWith("it is cut short");
        }
        Arrays.fill(whole, 124, 136, (byte) 'z');

        assertThatThrownBy(() -> StatementTar.read(new ByteArrayInputStream(whole)))
                .hasMessageEndingWith("a header is damaged");
    }

    @Test
    void endsWithTheLastMembersPadding() throws IOException {
        assertThat(tar(Map.of("t", "x"))).hasSize(1024);
    }

    @Test
    void aLongNameIsGnuAndNotPax() throws IOException {
        byte[] tar = tar(Map.of("é".repeat(60), "x"));

        assertThat(new String(tar, 0, 13, UTF_8)).isEqualTo("././@LongLink");
        assertThat((char) tar[156]).isEqualTo('L');
        assertThat(tar).hasSize(4 * 512);
    }

    @Test
    void escapesKeysAsChBackupDoes() {
        assertThat(BackupPaths.escape("odd-names.v2 é/~_%")).isEqualTo("odd%2Dnames%2Ev2%20%C3%A9%2F~_%25");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-03-17 06:30:21.250000 +0200, %Y-%m-%d %H:%M:%S.%f %z, 2026-03-17T04:30:21.250Z",
        "2026-03-17 04:30:21, %Y-%m-%d %H:%M:%S, 2026-03-17T04:30:21Z",
        "yesterday, %Y, "
    })
    void readsTimesByTheCataloguesOwnPattern(String text, String format, Instant expected) {
        assertThat(CatalogueTime.read(text, format)).isEqualTo(expected);
    }

    private static byte[] tar(Map<String, String> statements) throws IOException {
        var out = new ByteArrayOutputStream();
        StatementTar.write(statements, Instant.parse("2026-01-01T00:00:00.5Z"), out);
        return out.toByteArray();
    }
}
