package dev.steward.archive.altinity;

import static dev.steward.testing.AltinitySamples.BOOKS;
import static dev.steward.testing.AltinitySamples.LOANS;
import static dev.steward.testing.AltinitySamples.edit;
import static dev.steward.testing.AltinitySamples.unpack;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.steward.archive.Backup;
import dev.steward.archive.DamagedBackup;
import dev.steward.archive.Repository;
import dev.steward.job.Job;
import dev.steward.storage.Content;
import dev.steward.storage.LocalFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each damage is reported with the file and the cause, and no name from a backup leads out of a folder. */
class DamagedSamplesTest {
    private static final String BOOKS_PART = "all_1_1_0_2";
    private static final String BOOKS_TAR = "full/shadow/library/books/default_all_1_1_0_2.tar";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"data.bin", "primary.cidx", "count.txt", "by_branch.proj/data.bin"})
    void oneFlippedBitIsFound(String name) throws IOException {
        Path root = unpack("local", folder);
        Path file = root.resolve("full/shadow/library/loans/default/202601_1_1_0/" + name);
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);

        assertThat(faultsOf(root, "full"))
                .singleElement()
                .asString()
                .contains("part 202601_1_1_0 of library.loans", name + " that does not match its checksum");
    }

    @Test
    void aListOfTablesThatHasGoneMissingIsDamage() throws IOException {
        Path root = unpack("local", folder);
        Path json = root.resolve("full/metadata.json");
        Files.writeString(json, Files.readString(json).replace("\"tables\"", "\"tabler\""));

        assertThatThrownBy(() -> Repository.inFolder(root).open("full"))
                .hasMessageContainingAll("metadata.json", "lists no tables");
    }

    @Test
    void anyMissingFileOfAPartIsFound() throws IOException {
        Path root = unpack("layouts", folder);
        List<Path> files = LocalFiles.list(root.resolve("directory/shadow/library/books/default/" + BOOKS_PART), "");
        assertThat(files).hasSizeGreaterThan(10);

        for (Path file : files) {
            Files.move(file, folder.resolve("aside"));
            assertThat(faultsOf(root, "directory"))
                    .as("%s", file)
                    .singleElement()
                    .asString()
                    .contains(BOOKS_PART);
            Files.move(folder.resolve("aside"), file);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "bzip2", "xz", "zstd", "br", "sz"})
    void anArchiveThatIsCutShortOrForeignIsNamed(String name) throws IOException {
        Path root = unpack("compressed", folder);
        Path archive = LocalFiles.list(root.resolve(name + "/shadow/library/books"), "")
                .get(0);
        byte[] whole = Files.readAllBytes(archive);

        for (byte[] spoiled :
                List.of(Arrays.copyOf(whole, whole.length / 2), "<html>Not found</html>".getBytes(UTF_8))) {
            Files.write(archive, spoiled);
            assertThat(faultsOf(root, name))
                    .singleElement()
                    .asString()
                    .contains(archive.getFileName() + " cannot be decompressed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"default_1.tar.gz", "default_2.tar.gz"})
    void eitherArchiveOfAPartThatSpansTwoIsNeeded(String archive) throws IOException {
        Path root = unpack("layouts", folder);
        Files.delete(root.resolve("by-size/shadow/library/books/" + archive));

        assertThat(faultsOf(root, "by-size"))
                .containsExactly("by-size/shadow/library/books/" + archive + " is missing.");
    }

    @Test
    void anArchiveThatUnpacksToMoreThanItDeclaresIsRefusedBeforeItIsWritten() throws IOException {
        Path root = unpack("remote", folder);
        writeTar(root.resolve(BOOKS_TAR), BOOKS_PART + "/id.bin", 100_000);

        assertThatThrownBy(() -> unpackBooks(root))
                .hasMessageContaining(BOOKS_TAR + " unpacks to more than the 8.6 kB");
        assertThat(folder.resolve("into")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../x",
                "all_1_1_0_2/../x",
                "all_1_1_0_2/..",
                "all_1_1_0_2//x",
                "all_1_1_0_2/..\\x",
                "all_1_1_0_2/C:x",
                "all_9_9_0/x"
            })
    void aMemberCannotLeaveItsPart(String member) throws IOException {
        Path root = unpack("remote", folder);
        writeTar(root.resolve(BOOKS_TAR), member, 1);

        assertThatThrownBy(() -> unpackBooks(root))
                .isInstanceOf(DamagedBackup.class)
                .hasMessageContaining(BOOKS_TAR);
        assertThat(folder.resolve("into")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            full/metadata/library/books.json | "name": "all_1_1_0_2"      | "name": "../../loans"     | full   | a name that no part can have
            full/metadata/library/books.json | default_all_1_1_0_2.tar    | ../../../../outside.tar   | full   | is not a name that a file
            full/metadata/library/books.json | "table": "books"           | "table": "loans"          | full   | does not describe library.books
            second/metadata.json             | "required_backup": "full"  | "required_backup": ".."   | second | is not a name that a file
            second/metadata.json             | "required_backup": "full"  | "required_backup": "a/b"  | second | cannot be the base
            second/metadata.json             | "required_backup": "full"  | "required_backup": "third" | third | cannot be the base
            second/metadata.json             | "required_backup": "full"  | "required_backup": ""     | third  | second does not name its base
            second/metadata.json             | "required_backup": "full"  | "required_backup": "gone" | third  | base backup gone, which is missing
            second/metadata.json             | "required_backup": "full"  | "required_backup": "schema" | third | missing from the base backup schema
            full/metadata/library/books.json | "all_1_1_0_2": "           | "all_1_1_0_2": "0         | third  | other hashes in the base backup full
            full/metadata/library/books.json | "parts": {                 | "parts": [                | third  | full/metadata/library/books.json has a value
            """)
    void aWrongEntryIsAFault(String file, String text, String replacement, String name, String words)
            throws IOException {
        Path root = unpack("remote", folder);
        edit(root.resolve(file), text, replacement);

        assertThat(faultsOf(root, name))
                .isNotEmpty()
                .allSatisfy(fault -> assertThat(fault).contains(words));
    }

    @Test
    void damageToOneTableOrToTheAccessEntitiesLeavesTheRestUsable() throws IOException {
        Path root = unpack("remote", folder);
        Files.delete(root.resolve("full/metadata/library/books.json"));
        Files.delete(root.resolve("full/access.tar"));

        Backup backup = Repository.inFolder(root).open("full");

        assertThat(backup.dataOf(LOANS).parts()).hasSize(2);
        assertThat(backup.gaps()).singleElement().asString().contains("full/access.tar is missing");
        assertThat(faultsOf(root, "full"))
                .containsExactly("full/access.tar is missing.", "full/metadata/library/books.json is missing.");
    }

    @Test
    void aPartFromAnEncryptedDiskIsNamedAsThat() throws IOException {
        Path root = unpack("local", folder);
        Files.writeString(
                root.resolve("full/shadow/library/books/default/" + BOOKS_PART + "/checksums.txt"), "ENC\2\0");

        assertThat(faultsOf(root, "full")).singleElement().asString().contains("comes from an encrypted disk");
    }

    @Test
    void aForeignCatalogueIsListedAsUnreadable() {
        LocalFiles.write(folder.resolve("other/metadata.json"), Content.of("{\"title\": \"photos\"}"));

        assertThat(Repository.inFolder(folder).info("other").error())
                .contains("other/metadata.json does not give the name and the time");
    }

    private static List<String> faultsOf(Path root, String name) {
        return Repository.inFolder(root).open(name).verify(Job.unwatched()).faults();
    }

    private void unpackBooks(Path root) {
        Repository.inFolder(root)
                .open("full")
                .dataOf(BOOKS)
                .parts()
                .get(0)
                .unpackInto(folder.resolve("into/part"), Job.unwatched());
    }

    private static void writeTar(Path file, String member, int size) throws IOException {
        try (var tar = new TarArchiveOutputStream(Files.newOutputStream(file))) {
            var entry = new TarArchiveEntry(member);
            entry.setSize(size);
            tar.putArchiveEntry(entry);
            tar.write(new byte[size]);
            tar.closeArchiveEntry();
        }
    }

    @Test
    void aCopiedObjectThatIsChangedOrMissingIsNamed() throws IOException {
        Path root = unpack("objects", folder);
        Repository repository =
                Repository.inFolder(root.resolve("backups")).withBasesIn(Repository.inFolder(root.resolve("objects")));
        Supplier<List<String>> faults =
                () -> repository.open("directory-o").verify(Job.unwatched()).faults();
        String key = Files.readString(
                        root.resolve("backups/directory-o/shadow/tiers/offloaded/bucket/1_2_2_0/data.bin"))
                .split("data/", -1)[1]
                .lines()
                .findFirst()
                .orElseThrow();
        Path object = root.resolve("objects/directory-o/bucket/" + key);
        assertThat(faults.get()).isEmpty();

        Files.write(object, new byte[(int) Files.size(object)]);
        assertThat(faults.get()).singleElement().asString().contains("data.bin that does not match its checksum");
        Files.write(object, new byte[100_000]);
        assertThat(faults.get()).singleElement().asString().contains(key, "longer than the pointer says");
        Files.delete(object);
        assertThat(faults.get()).singleElement().asString().contains(key, "which is missing");
    }
}
