package dev.steward.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Base64;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineDownloadTest {
    private static final String TARBALL = "chdb-sample-" + EnginePackage.VERSION + ".tgz";

    @TempDir
    Path folder;

    @Test
    void unpacksAPackageWithTheRightChecksum() throws IOException {
        String checksum = npmThatDelivers("the library");

        download(checksum);

        assertThat(folder.resolve("libchdb.so")).hasContent("the library");
        assertThat(folder.resolve("scratch")).doesNotExist();
    }

    @Test
    void discardsAPackageWithAnotherChecksum() throws IOException {
        npmThatDelivers("something else");

        assertThatThrownBy(() -> download("expected")).hasMessageContaining("does not have the expected checksum");
        assertThat(folder.resolve("libchdb.so")).doesNotExist();
    }

    @Test
    void passesOnWhatNpmSays() throws IOException {
        npm("echo 'network is down'; exit 1");

        Failure failure = catchThrowableOfType(Failure.class, () -> download(null));

        assertThat(failure).hasMessageContaining("npm could not fetch").hasMessageContaining("STEWARD_ENGINE");
        assertThat(failure.detail()).isEqualTo("network is down");
    }

    @Test
    void withoutNpmSaysWhatToInstall() {
        assertThatThrownBy(() -> new EngineLibrary(folder, Map.of("PATH", folder.toString())).locate(Job.unwatched()))
                .hasMessageContaining("Install npm")
                .hasMessageContaining("STEWARD_ENGINE");
    }

    @Test
    void aNamedCopyNeedsNoNpm() throws IOException {
        var library = new EngineLibrary(folder.resolve("cache"), Map.of("STEWARD_ENGINE", folder.toString()));
        assertThatThrownBy(() -> library.locate(Job.unwatched())).hasMessageContaining("does not exist");

        Path copy = Files.createFile(folder.resolve("libchdb.so"));

        assertThat(library.locate(Job.unwatched())).isEqualTo(copy);
    }

    @Test
    void choosesThePackageByPlatform() {
        assertThat(EnginePackage.forPlatform("Mac OS X", "aarch64").npmSpec()).startsWith("@chdb/lib-darwin-arm64@");
        assertThatThrownBy(() -> EnginePackage.forPlatform("Windows 11", "amd64"))
                .hasMessageContaining("no build for Windows 11")
                .hasMessageContaining("everything else works");
    }

    private void download(String checksum) {
        new EngineDownload(
                        new EnginePackage("sample", checksum, 0),
                        folder.resolve("scratch"),
                        Map.of("PATH", folder + ":/bin:/usr/bin"))
                .into(folder.resolve("libchdb.so"), Job.unwatched());
    }

    private String npmThatDelivers(String library) throws IOException {
        Path tarball = folder.resolve(TARBALL);
        try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(tarball)))) {
            var entry = new TarArchiveEntry("package/libchdb.so");
            entry.setSize(library.length());
            tar.putArchiveEntry(entry);
            tar.write(library.getBytes(UTF_8));
            tar.closeArchiveEntry();
        }
        npm("cp '" + tarball + "' .");
        return Base64.getEncoder().encodeToString(Digests.sha512().digest(Files.readAllBytes(tarball)));
    }

    private void npm(String script) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(folder.resolve("npm"), "#!/bin/sh\n" + script + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }
}
