package dev.steward.archive.altinity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.steward.job.Job;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.ReadOnlyStorage;
import dev.steward.storage.Storage;
import dev.steward.testing.AltinitySamples;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Archives that are cut by size. The parts are copies of one sample, packed so that many of them span two archives. */
class SharedArchivesTest {
    private static final int PARTS = 40;
    private static final int FILES_PER_ARCHIVE = 31;

    @TempDir
    Path folder;

    private final List<String> opened = new ArrayList<>();
    private final Map<String, Long> sizes = new LinkedHashMap<>();
    private final List<String> archives = new ArrayList<>();
    private long partSize;

    @BeforeEach
    void pack() throws IOException {
        List<Path> files = LocalFiles.list(
                AltinitySamples.unpack("layouts", folder).resolve("directory/shadow/library/books/default/all_1_1_0_2"),
                "");
        for (Path file : files) {
            partSize += Files.size(file);
        }
        IntStream.range(0, PARTS).forEach(part -> sizes.put("p" + part, partSize));
        for (int first = 0; first < PARTS * files.size(); first += FILES_PER_ARCHIVE) {
            archives.add(archives.size() + ".tar");
            try (var tar = new TarArchiveOutputStream(
                    Files.newOutputStream(folder.resolve(archives.get(archives.size() - 1))))) {
                for (int at = first; at < Math.min(first + FILES_PER_ARCHIVE, PARTS * files.size()); at++) {
                    Path file = files.get(at % files.size());
                    var entry = new TarArchiveEntry("p" + at / files.size() + "/" + file.getFileName());
                    entry.setSize(Files.size(file));
                    tar.putArchiveEntry(entry);
                    Files.copy(file, tar);
                    tar.closeArchiveEntry();
                }
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachArchiveIsReadOnce(boolean onlyChecked) {
        SharedArchives shared = open(sizes);
        sizes.keySet().forEach(part -> shared.sourceOf(part).announce(folder.resolve("announced")));

        for (String part : sizes.keySet()) {
            assertThat(shared.sourceOf(part)
                            .read(onlyChecked ? null : folder.resolve(part), Job.unwatched())
                            .fault())
                    .isEmpty();
        }

        assertThat(opened).containsExactlyInAnyOrderElementsOf(archives);
    }

    @Test
    void onePartCostsOnlyTheArchivesAroundIt() {
        assertThat(open(sizes)
                        .sourceOf("p25")
                        .read(folder.resolve("one"), Job.unwatched())
                        .fault())
                .isEmpty();

        assertThat(folder.resolve("one/count.txt")).hasContent("300");
        assertThat(opened).hasSizeLessThanOrEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void inAnyOrderThePartsAreWholeAndFewOfThemWait(boolean listedInAnotherOrder) {
        var order = new ArrayList<>(sizes.keySet());
        Collections.shuffle(order, new Random(1));
        var shuffled = new LinkedHashMap<String, Long>();
        order.forEach(part -> shuffled.put(part, partSize));
        SharedArchives shared = open(listedInAnotherOrder ? shuffled : sizes);
        Path waiting = folder.resolve("announced");
        order.forEach(part -> shared.sourceOf(part).announce(waiting));

        for (String part : order) {
            assertThat(shared.sourceOf(part)
                            .read(folder.resolve(part), Job.unwatched())
                            .fault())
                    .isEmpty();
            assertThat(LocalFiles.list(folder.resolve(part), ""))
                    .hasSameSizeAs(LocalFiles.list(folder.resolve(order.get(0)), ""));
            assertThat(LocalFiles.list(waiting, "")).hasSizeLessThan(PARTS / 2);
        }
        assertThat(waiting).isEmptyDirectory();
    }

    private SharedArchives open(Map<String, Long> listed) {
        var counting = new ReadOnlyStorage() {
            @Override
            public Storage source() {
                return new FolderStorage(folder);
            }

            @Override
            public Optional<InputStream> open(String key, long offset, long length) {
                opened.add(key);
                return source().open(key, offset, length);
            }
        };
        return new SharedArchives(
                new StoredFiles(counting, "b"),
                PartReading.Contents.AS_STORED,
                "t",
                archives,
                Compression.NONE,
                listed,
                PARTS * partSize);
    }
}
