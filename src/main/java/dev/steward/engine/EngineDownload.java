package dev.steward.engine;

import dev.steward.failure.Failure;
import dev.steward.failure.FileFailure;
import dev.steward.job.Job;
import dev.steward.job.Progress;
import dev.steward.storage.Digests;
import dev.steward.storage.LocalFiles;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Fetches the engine's package with the user's own npm, so that their registry and proxy settings apply. */
final class EngineDownload {
    private static final String OFFLINE_REMEDY = "set STEWARD_ENGINE to a copy of " + EngineLibrary.FILE_NAME + ".";

    private final EnginePackage enginePackage;
    private final Path scratch;
    private final Map<String, String> environment;

    EngineDownload(EnginePackage enginePackage, Path scratch, Map<String, String> environment) {
        this.enginePackage = enginePackage;
        this.scratch = scratch;
        this.environment = environment;
    }

    /** The library appears whole and checked, or not at all. */
    void into(Path library, Job job) {
        Path npm = findNpm();
        LocalFiles.deleteTree(scratch);
        LocalFiles.createFolders(scratch);
        try {
            Path tarball = fetch(npm, job);
            verify(tarball, job);
            LocalFiles.write(library, out -> unpack(tarball, out, job));
        } catch (IOException e) {
            throw new FileFailure("download into", scratch, e);
        } finally {
            LocalFiles.deleteTree(scratch);
        }
    }

    private Path findNpm() {
        return Stream.of(environment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, "npm").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new Failure(
                        "The embedded ClickHouse engine is fetched with npm, which is not installed.",
                        "Install npm (it comes with Node.js), or " + OFFLINE_REMEDY
                                + " Connecting to a server needs neither."));
    }

    private Path fetch(Path npm, Job job) throws IOException {
        // npm prints no progress, but the download can be watched growing in a cache of its own.
        Path npmCache = scratch.resolve("cache");
        Path log = scratch.resolve("npm.log");
        var command = new ProcessBuilder(
                        npm.toString(),
                        "pack",
                        enginePackage.npmSpec(),
                        "--ignore-scripts",
                        "--no-update-notifier",
                        "--loglevel=error",
                        "--cache",
                        npmCache.toString())
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment().putAll(environment);
        job.begin("Downloading the embedded engine (once)", enginePackage.size(), Progress.Unit.BYTES);
        Process process = command.start();
        try {
            while (process.isAlive()) {
                job.pause();
                job.advanceTo(sizeOf(npmCache.toFile()));
            }
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
        Path tarball = scratch.resolve("chdb-" + enginePackage.name() + "-" + EnginePackage.VERSION + ".tgz");
        if (process.exitValue() != 0 || Files.notExists(tarball)) {
            throw new Failure(
                    "npm could not fetch " + enginePackage.npmSpec() + ".",
                    "Check your network and npm's registry settings, or " + OFFLINE_REMEDY,
                    LocalFiles.readText(log).orElse("").strip());
        }
        return tarball;
    }

    private void verify(Path tarball, Job job) throws IOException {
        if (enginePackage.sha512() == null) {
            return;
        }
        job.begin("Checking the embedded engine");
        MessageDigest digest = Digests.sha512();
        try (var in = new DigestInputStream(Files.newInputStream(tarball), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        if (!Base64.getEncoder().encodeToString(digest.digest()).equals(enginePackage.sha512())) {
            throw new Failure(
                    "The download of " + enginePackage.npmSpec()
                            + " does not have the expected checksum, and was discarded.",
                    "Try again. If it happens again, your npm registry serves a different file from the one that chDB published.");
        }
    }

    private void unpack(Path tarball, OutputStream out, Job job) throws IOException {
        try (var tar = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(tarball), 1 << 16))) {
            TarArchiveEntry entry = tar.getNextEntry();
            while (entry != null && !entry.getName().startsWith("package/libchdb.")) {
                entry = tar.getNextEntry();
            }
            if (entry == null) {
                throw new Failure(
                        enginePackage.npmSpec() + " does not hold the engine's library.",
                        "To continue, " + OFFLINE_REMEDY);
            }
            job.begin("Unpacking the embedded engine", entry.getSize(), Progress.Unit.BYTES);
            byte[] buffer = new byte[1 << 20];
            for (int length; (length = tar.readNBytes(buffer, 0, buffer.length)) > 0; ) {
                job.throwIfCancelled();
                out.write(buffer, 0, length);
                job.advance(length);
            }
        }
    }

    /** Uses java.io, which does not fail when npm moves files meanwhile. */
    private static long sizeOf(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(EngineDownload::sizeOf).sum();
    }
}
