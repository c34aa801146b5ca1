package dev.steward.archive.chbackup;

import dev.steward.archive.chbackup.BackupFiles.Encrypted;
import dev.steward.archive.files.Once;
import dev.steward.sql.Quote;
import java.util.Map;
import java.util.Optional;

/** The statements of one backup. They are read when they are first needed, one tarball for each database. */
final class StoredStatements {

    private final BackupFiles files;
    private final boolean seemsLegacy;
    private final Once.Each<String, Optional<Map<String, String>>> tarballs = new Once.Each<>();
    private final Once.Each<String, Optional<String>> singles = new Once.Each<>();

    StoredStatements(BackupFiles files, String layout) {
        this.files = files;
        seemsLegacy = layout.equals(BackupPaths.LEGACY_LAYOUT);
    }

    /** No field tells the two layouts apart. Where the tarball is absent, each statement is a file of its own. */
    String inTarball(String tarKey, String member, String legacyKey, Encrypted encrypted) {
        Optional<Map<String, String>> tarball = tarballs.get(
                tarKey, () -> files.read(tarKey, ContentType.TAR, encrypted, (plain, any) -> StatementTar.read(plain)));
        if (tarball.isEmpty()) {
            return read(legacyKey, encrypted)
                    .orElseThrow(() -> files.damaged(seemsLegacy ? legacyKey : tarKey, "is missing"));
        }
        return tarball.map(members -> members.get(member))
                .orElseThrow(() -> files.damaged(tarKey, "lacks the statement of " + member));
    }

    String inFile(String key, Encrypted encrypted) {
        return read(key, encrypted).orElseThrow(() -> files.damaged(key, "is missing"));
    }

    private Optional<String> read(String key, Encrypted encrypted) {
        return singles.get(
                key,
                () -> files.read(key, ContentType.SQL, encrypted, (plain, any) -> Quote.decode(plain.readAllBytes())));
    }
}
