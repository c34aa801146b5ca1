package dev.steward.engine;

import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.storage.LockFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Finds the engine's native library: the copy that {@code STEWARD_ENGINE} names, that of a package, or one fetched once into the cache. */
public final class EngineLibrary {
    static final String FILE_NAME = "libchdb.so";

    private final Path cache;
    private final Map<String, String> environment;

    public EngineLibrary(Path cache, Map<String, String> environment) {
        this.cache = cache;
        this.environment = environment;
    }

    public synchronized Path locate(Job job) {
        String ownCopy = environment.getOrDefault("STEWARD_ENGINE", "");
        if (!ownCopy.isEmpty()) {
            return existing(Path.of(ownCopy).toAbsolutePath());
        }
        Path bundled =
                Engine.codeOf(EngineLibrary.class).resolveSibling("engine").resolve(FILE_NAME);
        if (Files.isRegularFile(bundled)) {
            return bundled;
        }
        var enginePackage = EnginePackage.forPlatform(System.getProperty("os.name"), System.getProperty("os.arch"));
        Path folder = cache.resolve("engine").resolve(enginePackage.name() + "-" + EnginePackage.VERSION);
        Path library = folder.resolve(FILE_NAME);
        if (Files.notExists(library)) {
            job.begin("Preparing the embedded engine");
            LockFile.exclusive(folder.resolve("download.lock"), job).during(() -> {
                // Another Steward may have fetched it while this one waited.
                if (Files.notExists(library)) {
                    new EngineDownload(enginePackage, folder.resolve("download"), environment).into(library, job);
                }
                return library;
            });
        }
        return library;
    }

    private static Path existing(Path named) {
        Path library = Files.isDirectory(named) ? named.resolve(FILE_NAME) : named;
        if (!Files.isRegularFile(library)) {
            throw new Failure(
                    "STEWARD_ENGINE names " + library + ", which does not exist.",
                    "Point STEWARD_ENGINE at a copy of " + FILE_NAME
                            + ", or unset it so that Steward downloads the engine.");
        }
        return library;
    }
}
