package dev.steward.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.steward.archive.AccessScript;
import dev.steward.archive.Backup;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.backup.BackupItem;
import dev.steward.failure.Bug;
import dev.steward.failure.Failure;
import dev.steward.failure.OutOfMemory;
import dev.steward.job.Job;
import dev.steward.restore.SchemaScript;
import dev.steward.restore.request.Renaming;
import dev.steward.schema.ObjectId;
import dev.steward.testing.AltinitySamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spoils one file of a backup of clickhouse-backup at a time. The backup must then be read, or refused by name. It takes the properties of {@link FuzzTest}. */
@Timeout(value = 6, unit = TimeUnit.HOURS)
class AltinityFuzzTest {
    private static final int ROUNDS = Integer.getInteger("steward.inputs", 300) / 10;

    /** Only ends a reader that runs away. */
    private static final Duration LONGEST = Duration.ofSeconds(20);

    private final Mutator mutator = new Mutator(Long.getLong("steward.seed", 1));

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "remote, third, .*metadata.json",
        "remote, third, .*/metadata/.*",
        "remote, full, .*/full/.*tar",
        "local, full, .*/full/.*checksums.txt",
        "local, full, .*/full/(access|named_collections)/.*",
        "layouts, by-size, .*/by-size/(shadow|metadata)/.*",
        "local, full, .*/full/.*/columns(_substreams)?.txt",
        "embedded, increment, .*/(zstd|increment)/(shadow/.*|metadata.json)",
        "embedded, by-size, .*/by-size/(shadow|metadata)/.*",
        "compressed, bzip2, .*bz2",
        "compressed, xz, .*xz",
        "compressed, zstd, .*zstd",
        "compressed, br, .*br",
        "compressed, sz, .*sz"
    })
    void backups(String sample, String name, String spoiled) throws IOException {
        Path root = AltinitySamples.unpack(sample, folder);
        List<Path> files;
        try (Stream<Path> all = Files.walk(root)) {
            files = all.filter(file -> Files.isRegularFile(file)
                            && file.toString().replace('\\', '/').matches(spoiled))
                    .sorted()
                    .toList();
        }
        // A reader that refuses everything would otherwise pass.
        readAll(root, name);

        int refused = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Path file = mutator.oneOf(files);
            byte[] good = Files.readAllBytes(file);
            Files.write(file, mutator.spoil(good));
            Throwable thrown =
                    Assertions.assertTimeoutPreemptively(LONGEST, () -> catchThrowable(() -> readAll(root, name)));
            if (thrown != null) {
                assertThat(thrown)
                        .as("%s in round %s", root.relativize(file), round)
                        .isInstanceOf(Failure.class)
                        .isNotInstanceOfAny(Bug.class, OutOfMemory.class)
                        .hasMessageContaining(name);
                refused++;
            }
            Files.write(file, good);
        }
        assertThat(refused).as("spoiled inputs that were noticed").isPositive();
    }

    private static void readAll(Path root, String name) {
        Repository repository = Repository.inFolder(root);
        repository.list(Job.unwatched());
        Backup backup = repository.open(name);
        BackupItem.allIn(backup);
        AccessScript.of(backup);
        Verification verification = backup.verify(Job.unwatched());
        backup.objects().stream()
                .filter(ObjectId::isTable)
                .forEach(id -> backup.dataOf(id.table()).parts().forEach(DataPart::pending));
        SchemaScript.of(backup, Set.copyOf(backup.objects()), Renaming.NONE, Job.unwatched());
        verification.requireSound();
    }
}
