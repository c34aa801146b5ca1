package dev.steward.archive.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.steward.archive.Backup;
import dev.steward.archive.BackupFormatContract;
import dev.steward.archive.BackupInfo;
import dev.steward.archive.DataPart;
import dev.steward.archive.Repository;
import dev.steward.archive.Verification;
import dev.steward.failure.Failure;
import dev.steward.job.Job;
import dev.steward.profile.Secret;
import dev.steward.rows.PartName;
import dev.steward.rows.PendingMutation;
import dev.steward.sql.TableName;
import dev.steward.storage.Content;
import dev.steward.storage.FolderStorage;
import dev.steward.storage.LocalFiles;
import dev.steward.storage.S3Storage;
import dev.steward.storage.Storage;
import dev.steward.testing.CountingStorage;
import dev.steward.testing.NativeFiles;
import dev.steward.testing.S3Server;
import dev.steward.testing.Samples;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.LZMAOutputStream;
import org.tukaani.xz.XZOutputStream;

class NativeFormatTest {
    private static final TableName LOANS = new TableName("library", "loans");
    private static final TableName BOOKS = new TableName("library", "books");

    @TempDir
    Path root;

    @Nested
    @ParameterizedClass
    @CsvSource({"'', full", "whole.tar.zst, whole.tar.zst", "'', whole.zip"})
    class Contract extends BackupFormatContract {
        @Parameter(0)
        String place;

        @Parameter(1)
        String name;

        @Override
        protected Sample sampleIn(Path folder) throws IOException {
            return new Sample(Samples.nativeBackups(folder).resolve(place), name, null, LOANS, true);
        }

        @Override
        protected boolean checksEveryFile() {
            return true;
        }
    }

    @Test
    void oneFlippedBitIsFoundInEveryStoredFile() throws IOException {
        Samples.nativeBackups(root);
        Backup backup = Repository.inFolder(root).open("full");
        for (Path file : filesOf("full").stream()
                .filter(file -> !file.endsWith(".backup") && !file.toString().endsWith(".sql"))
                .toList()) {
            byte[] whole = flipBitIn(file, Files.size(file) / 2);

            assertThat(backup.verify(Job.unwatched()).faults())
                    .as("%s", file)
                    .anyMatch(fault -> fault.contains(
                            root.resolve("full").relativize(file).toString().replace('\\', '/')));
            Files.write(file, whole);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "full/metadata/library/members.sql, incr",
        "full/data/library/journal/id.bin, incr",
        "whole.zip, whole.zip",
        "locked.zip, locked.zip",
        "whole.tar.zst, whole.tar.zst"
    })
    void oneFlippedBitIsFoundInABaseAndInAnArchive(String file, String name) throws IOException {
        flipBitIn(Samples.nativeBackups(root).resolve(file), Math.min(Files.size(root.resolve(file)) / 2, 150));

        assertThatThrownBy(() -> Repository.inFolder(root)
                        .withArchivePassword(new Secret("open sesame"))
                        .open(name)
                        .verify(Job.unwatched())
                        .requireSound())
                .isInstanceOf(Failure.class)
                .hasMessageContaining(name);
    }

    @ParameterizedTest
    @CsvSource({
        "checksums|columns|default_compression_codec, false",
        "checksums|columns|default_compression_codec|columns_substreams|metadata_version, true"
    })
    void otherChecksumsPassOnlyIfAllUncoveredFilesHaveThem(String files, boolean passes) throws IOException {
        Path index = Samples.nativeBackups(root).resolve("full/.backup");
        Files.writeString(
                index,
                Files.readString(index)
                        .replaceAll(
                                "(library/holds/\\w+/(" + files + ").txt</name><size>\\d+</size><checksum>)\\w+",
                                "$1" + "0".repeat(32)));

        Verification result = Repository.inFolder(root).open("full").verify(Job.unwatched());

        assertThat(result.faults()).hasSize(passes ? 0 : 3);
        assertThat(result.notes().stream().anyMatch(note -> note.startsWith("Only the size of 5 files")))
                .isEqualTo(passes);
    }

    @ParameterizedTest
    @CsvSource({"full, ''", "full, metadata", "killed, ''"})
    void aFolderWithoutIndexAndLockIsListedAsUnfinished(String name, String alsoGone) throws IOException {
        Path backup = Samples.nativeBackups(root).resolve(name);
        Stream.of(".backup", ".lock", alsoGone)
                .filter(file -> !file.isEmpty())
                .map(backup::resolve)
                .forEach(LocalFiles::deleteTree);
        LocalFiles.write(root.resolve("project/data/2026/march/report.pdf"), Content.of("no backup"));

        assertThat(Repository.inFolder(root).list(Job.unwatched()))
                .noneMatch(listed -> listed.name().equals("project"));
        for (Repository repository : List.of(Repository.inFolder(root), Repository.at(backup, null))) {
            assertThat(repository.list(Job.unwatched()))
                    .filteredOn(listed -> listed.name().equals(name))
                    .extracting(BackupInfo::state)
                    .containsExactly(BackupInfo.State.WRITING);
            assertThatThrownBy(() -> repository.open(name))
                    .hasMessageContainingAll(name + " is not finished", ".backup");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "<name>data/library/holds/ | <name>data/library/../../../ | a name that no file",
                "<name>data/library/holds/ | <name>data/library/../ö.proj/ | a name that no file",
                "/count.txt</name> | /..\\..\\ö.proj/count.txt</name> | a name that no file",
                "/count.txt</name> | /ö.proj/c:ount.txt</name> | a name that no file",
                "<data_file> | <data_file>C:x.proj/ | a name that no file",
                "<data_file> | <data_file>/ | a name that no file",
                "<version>1 | <version>2 | snapshot",
                "<config> | <!DOCTYPE config [<!ENTITY a 'b'>]><config> | is not XML",
                "</config> | </conf | is cut short"
            })
    void anIndexThatCannotBeTrustedIsRefused(String good, String bad, String cause) throws IOException {
        Path index = Samples.nativeBackups(root).resolve("full/.backup");
        Files.writeString(index, Files.readString(index).replace(good, bad));

        assertThatThrownBy(() -> Repository.inFolder(root).open("full"))
                .hasMessageContainingAll("full", ".backup", cause);
    }

    @Test
    void aFileThatIsLongerThanDeclaredIsNotUnpacked(@TempDir Path unpacked) throws IOException {
        Files.write(Samples.nativeBackups(root).resolve("full/data/library/desk/data.bin"), new byte[1 << 20]);
        DataPart part = Repository.inFolder(root)
                .open("full")
                .dataOf(new TableName("library", "desk"))
                .parts()
                .get(0);

        assertThatThrownBy(() -> part.unpackInto(unpacked, Job.unwatched()))
                .hasMessageContainingAll("desk/data.bin", "is longer than");
        assertThat(Files.size(unpacked.resolve("data.bin"))).isLessThanOrEqualTo(part.bytes());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 12, 14, 93, 95})
    void everyCompressionOfAZipIsRead(int method) throws IOException {
        zip(method, 0);

        assertThat(Repository.inFolder(root)
                        .open("made.zip")
                        .verify(Job.unwatched())
                        .requireSound()
                        .parts())
                .isPositive();
    }

    @Test
    void aZipThatUnpacksToMoreThanItDeclaresIsRefused() throws IOException {
        zip(93, 1);

        assertThatThrownBy(() -> Repository.inFolder(root).open("made.zip"))
                .hasMessageContainingAll("made.zip", "more bytes than the zip declares");
    }

    @ParameterizedTest
    @ValueSource(strings = {"letter.zip", "letter.tar.gz", "letter.tar.xz", "letter.tar"})
    void aForeignFileIsNamed(String name) throws IOException {
        Path file = Files.writeString(root.resolve(name), "Dear reader, ".repeat(100));

        assertThatThrownBy(() -> Repository.at(file, null).open(name))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(name);
        assertThat(Repository.inFolder(root).list(Job.unwatched()))
                .singleElement()
                .matches(listed -> !listed.isReadable());
    }

    @Test
    void oneTableOfAFolderCostsItsBytesAndTheIndex(@TempDir Path unpacked) throws IOException {
        var storage = new CountingStorage(new FolderStorage(Samples.nativeBackups(root)));
        Backup backup = new Repository(storage, null, false).open("full");
        long index = storage.bytesRead();
        DataPart part = backup.dataOf(BOOKS).parts().get(0);

        part.unpackInto(unpacked, Job.unwatched());

        assertThat(storage.bytesRead() - index).isBetween(part.bytes(), part.bytes() * 12 / 10);
    }

    @Test
    void anS3PrefixHoldsFoldersAndArchives() throws IOException {
        Samples.nativeBackups(root);
        Storage bucket = new S3Storage("s3://" + S3Server.newBucket() + "/backups", S3Server.settings(), Map.of());
        for (Path file : Stream.concat(
                        filesOf("hashed").stream(), Stream.of(root.resolve("whole.zip"), root.resolve("whole.tar.zst")))
                .toList()) {
            bucket.write(root.relativize(file).toString().replace('\\', '/'), out -> Files.copy(file, out));
        }
        var repository = new Repository(bucket, null, false);

        assertThat(repository.list(Job.unwatched()))
                .hasSize(3)
                .allSatisfy(listed -> assertThat(repository
                                .open(listed.name())
                                .verify(Job.unwatched())
                                .requireSound()
                                .parts())
                        .isPositive());
    }

    @Test
    void theMutationOfAReplicatedTableHasABlockForEachPartition() {
        MutationFile mutation = MutationFile.parse(
                        "1",
                        "block numbers count: 2\n202601\t5\n202602\t2\ncommands: UPDATE a = 1, b = f(\\'x\\', 2) WHERE c, DELETE WHERE d\n"
                                .getBytes(UTF_8))
                .orElseThrow();

        assertThat(mutation.pendingFor(PartName.parse("202601_0_4_1").orElseThrow()))
                .extracting(PendingMutation::command)
                .containsExactly("UPDATE a = 1, b = f('x', 2) WHERE c", "DELETE WHERE d");
        assertThat(Stream.of("202601_0_4_1_5", "202602_3_3_0", "202603_0_0_0")
                        .flatMap(
                                part -> mutation.pendingFor(PartName.parse(part).orElseThrow()).stream()))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"/t/{shard}, 2", "/t/everywhere, 1"})
    void aTableThatIsReplicatedAcrossShardsCountsOnce(String path, int parts) throws IOException {
        var files = new NativeFiles();
        for (String host : List.of("shards/1/replicas/1/", "shards/1/replicas/2/", "shards/2/replicas/1/")) {
            files.with(
                            host + "metadata/d/t.sql",
                            "CREATE TABLE d.t (`n` UInt8) ENGINE = ReplicatedMergeTree('" + path
                                    + "', '{replica}') ORDER BY n")
                    .with(host + "data/d/t/all_0_0_0/data.bin", "rows");
        }
        files.with(
                        "shards/1/replicas/2/data/d/t/mutations/0000000000.txt",
                        "block numbers count: 1\nall\t1\ncommands: (DELETE WHERE n)\n")
                .writeTo(root.resolve("b"));
        Backup backup = Repository.inFolder(root).open("b");

        assertThat(backup.dataOf(new TableName("d", "t")).parts()).hasSize(parts);
        assertThat(backup.pendingOf(new TableName("d", "t"))).hasSize(1);
    }

    /** Packs a sample by one of the zip specification's methods, and declares so many bytes too few for each member. */
    private void zip(int method, int undeclared) throws IOException {
        Samples.nativeBackups(root);
        try (var zip = new ZipArchiveOutputStream(root.resolve("made.zip"))) {
            for (Path file : filesOf("hashed")) {
                byte[] plain = Files.readAllBytes(file);
                byte[] packed = packed(plain, method);
                var crc = new CRC32();
                crc.update(plain);
                var entry = new ZipArchiveEntry(
                        root.resolve("hashed").relativize(file).toString());
                entry.setMethod(method);
                entry.setCrc(crc.getValue());
                entry.setSize((long) plain.length - undeclared);
                entry.setCompressedSize(packed.length);
                zip.addRawArchiveEntry(entry, new ByteArrayInputStream(packed));
            }
        }
    }

    private static byte[] packed(byte[] plain, int method) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var options = new LZMA2Options(0);
        if (method == 14) {
            bytes.write(ByteBuffer.allocate(9)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(new byte[] {9, 20, 5, 0, 0x5d})
                    .putInt(options.getDictSize())
                    .array());
        }
        try (OutputStream out = switch (method) {
            case 12 -> new BZip2CompressorOutputStream(bytes);
            case 14 -> new LZMAOutputStream(bytes, options, true);
            case 95 -> new XZOutputStream(bytes, options);
            default -> bytes;
        }) {
            out.write(method == 93 ? Zstd.compress(plain) : plain);
        }
        return bytes.toByteArray();
    }

    /** Returns the bytes as they were. */
    private static byte[] flipBitIn(Path file, long at) throws IOException {
        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[(int) at] ^= 4;
        Files.write(file, flipped);
        return whole;
    }

    private List<Path> filesOf(String backup) throws IOException {
        try (Stream<Path> tree = Files.walk(root.resolve(backup))) {
            return tree.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
